description: 1,000 TFLOP/s and 2,000 GB/s with no losses, for checks by hand
usual_node: ideal
memory: 1 TiB
memory_bandwidth: 2000 GB/s
peak: {fp32: 1000 TFLOP/s, tf32: 1000 TFLOP/s, fp16: 1000 TFLOP/s, bf16: 1000 TFLOP/s, fp8: 1000 TFLOP/s, int8: 1000 TFLOP/s, fp4: 1000 TFLOP/s, fp64: 1000 TFLOP/s}
kernels: {sparse_efficiency: 1}
power: {limit: 1000 W, idle: 0 W, memory_share: 1}
sources:
  memory, memory_bandwidth, peak, kernels, power: estimate; round numbers
