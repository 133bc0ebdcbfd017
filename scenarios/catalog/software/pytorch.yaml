description: Plain PyTorch data parallelism with mixed precision
preset: fsdp
attention_speed: 1
overlap_parameters: false
gradient_width: 4 B
reduce_width: 4 B
optimizer_state: 12 B
sources:
  attention_speed, overlap_parameters, gradient_width, reduce_width, optimizer_state: estimate
