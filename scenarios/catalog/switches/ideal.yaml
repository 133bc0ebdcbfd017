description: One switch of any size with no latency, for checks by hand
radix: 100000
sources:
  radix: estimate; large enough for any check
