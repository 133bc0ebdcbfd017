# What a GPU serves of DeepSeek-R1 at each speed of a user's answer: racktwin layout scenarios/serving-frontier.yaml
# For one node of B200s, add --set 'cluster={nodes: 1, node: hgx-b200}'.
version: 1
name: deepseek-frontier

cluster: {nodes: 18, node: gb200-nvl72}

jobs:
  - name: chat
    kind: serving
    model: deepseek-v3-671b
    precision: fp4
    parallelism: auto
    requests: {clients: 1024, count: 5120, input_tokens: 922, output_tokens: 922, spread: 0.06}
