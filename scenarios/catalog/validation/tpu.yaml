description: What training on TPUs has been checked against
low: 0.9
high: 1.3
gpus: [tpu-v5p]
software: [maxtext]
precisions: [bf16]
job_gpus: [64, 4096]
hidden: [8192, 16384]
sequence_length: [2048, 2048]
sources:
  low, high, gpus, software, precisions, job_gpus, hidden, sequence_length: computed from the published runs (docs/validation.md)
