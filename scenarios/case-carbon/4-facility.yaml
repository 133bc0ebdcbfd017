# Cold plates in place of chilled air.
extends: 3-machine.yaml
name: facility

facility: {cooling: direct-liquid}
