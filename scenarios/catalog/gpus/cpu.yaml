description: A server's CPUs as one accelerator; `racktwin calibrate measure --host` replaces these figures
usual_node: cpu
memory: 512 GiB
memory_bandwidth: 300 GB/s
peak: {fp32: 4 TFLOP/s, fp64: 2 TFLOP/s}
kernels: {launch: 5 us, memory_efficiency: 0.8, gemm_efficiency: 0.85, tile_prologue: 10, tile_reuse: 5, attention_efficiency: 0.4, portable_attention_efficiency: 0.4}
is_cpu: true
power: {limit: 560 W, idle: 150 W}
price: 10000 USD
embodied: 30 kg
sources:
  memory, memory_bandwidth, peak, kernels, is_cpu, power, embodied: estimate
  price: estimate for 2025
