description: Two AMD EPYC 7763s as one accelerator; 16-bit values are widened to fp32 as they are read
preset: cpu
usual_node: epyc-server
memory_bandwidth: 409.6 GB/s
peak: {fp32: 10.04 TFLOP/s, fp16: 10.04 TFLOP/s, bf16: 10.04 TFLOP/s, fp64: 5.02 TFLOP/s}
price: 9000 USD
sources:
  memory_bandwidth: estimate; 16 channels of DDR4-3200
  peak: estimate; 128 cores at 2.45 GHz, each with two 256-bit FMA units
  price: estimate for 2025
