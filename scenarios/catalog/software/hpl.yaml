description: A vendor's HPL or HPL-MxP, with look-ahead
overlap_slowdown: 0.1
fabric_efficiency: 0.9
reserve: 2 GiB
sources:
  overlap_slowdown, fabric_efficiency, reserve: estimate
