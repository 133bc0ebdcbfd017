# Successive halving over 81 fine-tuning trials. Try --set jobs.0.tuning.method=grid.
version: 1
name: tune-a-lora

cluster: {nodes: 2, node: dgx-h100}

jobs:
  - name: search
    model: llama3-8b
    batch: {sequence_length: 4096}
    tokens: 200M              # of one whole trial
    tuning:
      method: halving         # grid, or budget with `trials`
      trial_gpus: 2
      rungs: 3
      grid:
        learning_rate: [1e-5, 1e-4, 1e-3]
        warmup: [0, 100, 500]
        lora_rank: [8, 16, 64]
        batch: [32, 64, 128]
