description: One Blackwell GPU of an NVIDIA GB200 NVL72
preset: b200-sxm-180gb
usual_node: gb200-nvl72
device_names: [GB200, B200]
memory: 185 GiB
peak: {fp32: 80 TFLOP/s, tf32: 1250 TFLOP/s, fp16: 2500 TFLOP/s, bf16: 2500 TFLOP/s, fp8: 5000 TFLOP/s, int8: 5000 TFLOP/s, fp4: 10000 TFLOP/s, fp64: 40 TFLOP/s}
multiprocessors: 152
power: {limit: 1200 W}
price: 38000 USD
on_demand: 0 USD/h
sources:
  peak.int8, peak.fp4, peak.fp64: estimate
  peak: stas00/ml-engineering, compute/accelerator/README.md at 00744732
  price: estimate for 2025, from the price of a rack
  memory, peak.fp32, multiprocessors, power, on_demand: estimate
