description: 8 cards on PCIe 4 with no NVLink, and two 200 Gb/s NICs
preset: pcie-server
gpu: l40s
nic_bandwidth: 200 Gb/s
interconnect: {bandwidth: 32 GB/s}
pcie_bandwidth: 32 GB/s
sources:
  nic_bandwidth, interconnect, pcie_bandwidth: estimate
