description: Intel Data Center GPU Max 1550, 128 GB, with its two stacks as one GPU
preset: mi250x
usual_node: cray-ex-aurora
device_names: [Max 1550]
peak: {fp32: 52 TFLOP/s, tf32: 419 TFLOP/s, fp16: 832 TFLOP/s, bf16: 832 TFLOP/s, int8: 1664 TFLOP/s, fp64: 52 TFLOP/s}
multiprocessors: 128
power: {limit: 600 W, idle: 110 W}
sources:
  peak, multiprocessors, power: estimate
