# What should 20 MW and $400M buy? `racktwin plan purchase.yaml`, then open purchase.plan/report.html.
version: 1
name: purchase-2027

cluster: {node: gb300-nvl72, nodes: 1152}    # only for `racktwin run`; the plan chooses its own
facility: {cooling: direct-liquid}

jobs:
  - name: frontier
    model: deepseek-v3-671b
    precision: fp8
    tokens: 15T
    parallelism: {preset: auto, tensor: [1, 2], context: [1]}
    batch: {global: 12288, sequence_length: 4096}
  - name: dense
    model: llama3-70b
    precision: fp8
    tokens: 15T
    parallelism: auto
    batch: {global: 2048, sequence_length: 8192}
  - name: reasoning
    kind: rl
    model: qwen3-30b-a3b
    gpus: 64
    parallelism: {expert: 8}
    batch: {global: 512}
    steps: 4000
    rollout: {prompts: 128, samples: 32, input_tokens: 200, output_tokens: 3200, max_tokens: 4096, parallelism: {tensor: 2}}
  - name: chat
    kind: serving
    model: deepseek-v3-671b
    precision: fp8
    parallelism: auto
    requests: {rate: 2000/s, duration: 1 day, daily: {swing: 0.5}, input_tokens: 2000, output_tokens: 800, spread: 0.3}

plan:
  choices:                      # with no gpus, racks or power among them, sizes are proposed
    node: [hgx-h200, hgx-b200, gb200-nvl72, gb300-nvl72, mi355x-platform]
    technology: [infiniband, spectrum-x]
  horizon: 4 years
  demand:
    - {job: frontier, runs_a_year: 8, deadline: 30 days, batch: [8192, 16384]}
    - {job: dense, runs_a_year: 6, deadline: 45 days, batch: [1536, 3072]}
    - {job: reasoning, runs_a_year: 24, deadline: 14 days}
    - {job: chat, growth: 50%, first_token: 5 s, next_token: 50 ms}
  limits: {budget: 400M USD, power: 20 MW, pue: 1.25}
  accounts: {resale: 50%, staff: 3M USD}
  # quotes: quotes.csv          # item, price, per
