# Finland in place of Virginia.
extends: 4-facility.yaml
name: region

facility:
  weather: helsinki
  grid: {carbon: europe-north1}
