# 10,080 designs: 180 of hardware, each with 7 kinds of cooling at 8 sites.
extends: ../../scenarios/plan.yaml
plan:
  choices:
    gpu: [a100-sxm-80gb, h100-sxm-80gb, b200-sxm-180gb]
    nodes: [48, 64, 96, 128, 192]
    nics: [4, 8]
    oversubscription: [1, 2, 3]
    cap: [none, 350 W]
    cooling: [air-chiller, air-economizer, evaporative, rear-door, hybrid, direct-liquid, immersion]
    site:
      - {name: Virginia, weather: ashburn, carbon: us-east4}
      - {name: Finland, weather: helsinki, carbon: europe-north1}
      - {name: Sweden, weather: lulea, carbon: europe-north2}
      - {name: Texas, weather: dallas, carbon: us-south1}
      - {name: Iowa, weather: des-moines, carbon: us-central1}
      - {name: Oregon, weather: the-dalles, carbon: us-west1}
      - {name: Germany, weather: frankfurt, carbon: europe-west3}
      - {name: Singapore, weather: singapore, carbon: asia-southeast1}
