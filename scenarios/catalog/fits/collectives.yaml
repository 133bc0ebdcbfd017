description: Links' and NCCL's constants, for a table of collectives
constants:
  - {kind: nodes, entries: [dgx-a100], key: interconnect.efficiency, prior: 0.8, spread: 0.05}
  - {kind: nodes, entries: [dgx-a100], key: interconnect.launch, prior: 8, spread: 0.3}
  - {kind: nodes, entries: [dgx-a100], key: interconnect.hop, prior: 0.9, spread: 0.3}
  - {kind: nodes, entries: [dgx-a100], key: interconnect.chunk, prior: 2, spread: 1}
  - {kind: nodes, entries: [dgx-h100], key: interconnect.efficiency, prior: 0.8, spread: 0.05}
  - {kind: nodes, entries: [dgx-h100], key: interconnect.launch, prior: 5.5, spread: 0.3}
  - {kind: nodes, entries: [dgx-h100], key: interconnect.hop, prior: 0.65, spread: 0.3}
  - {kind: nodes, entries: [dgx-h100], key: interconnect.chunk, prior: 2, spread: 1}
  - {kind: nodes, entries: [dgx-b200], key: interconnect.efficiency, prior: 0.8, spread: 0.05}
  - {kind: nodes, entries: [dgx-b200], key: interconnect.launch, prior: 7.5, spread: 0.3}
  - {kind: nodes, entries: [dgx-b200], key: interconnect.hop, prior: 1.2, spread: 0.3}
  - {kind: nodes, entries: [dgx-b200], key: interconnect.chunk, prior: 2, spread: 1}
  - {kind: nodes, entries: [dgx-h100], key: interconnect.nvls_efficiency, prior: 0.62, spread: 0.15}
  - {kind: nodes, entries: [dgx-b200], key: interconnect.nvls_efficiency, prior: 0.62, spread: 0.15}
  - {kind: nodes, entries: [gb200-nvl72], key: interconnect.nvls_efficiency, prior: 0.62, spread: 0.15}
  - {kind: nodes, entries: [quad-gh200], key: interconnect.efficiency, prior: 0.8, spread: 0.1}
  - {kind: technologies, entries: [infiniband], key: latency, prior: 4, spread: 0.5}
  - {kind: technologies, entries: [infiniband], key: efficiency, prior: 0.95, spread: 0.03, highest: 0.985}
  - {kind: technologies, entries: [efa], key: latency, prior: 22, spread: 0.5}
  - {kind: technologies, entries: [efa], key: efficiency, prior: 0.95, spread: 0.03, highest: 0.985}
  - {kind: technologies, entries: [slingshot], key: latency, prior: 6, spread: 0.5}
  - {kind: technologies, entries: [slingshot], key: efficiency, prior: 0.95, spread: 0.03, highest: 0.985}
  - {kind: collectives, entries: [nccl], key: tree_chunks, prior: 2, spread: 1}
  - {kind: collectives, entries: [nccl], key: nvls_tree_efficiency, prior: 0.92, spread: 0.1, highest: 1}
  - {kind: collectives, entries: [nccl], key: p2p_efficiency, prior: 0.95, spread: 0.05, highest: 1}
  - {kind: collectives, entries: [nccl], key: network_chunk, prior: 3, spread: 1}
  - {kind: collectives, entries: [nccl], key: peer_time, prior: 2, spread: 1}
  - {kind: collectives, entries: [nccl], key: peer_bandwidth, prior: 25, spread: 0.2}
  - {kind: collectives, entries: [nccl], key: copy_efficiency, prior: 0.2, spread: 1, highest: 1}
  - {kind: collectives, entries: [nccl], key: chain_chunks, prior: 3, spread: 1}
  - {kind: collectives, entries: [nccl], key: sharp_efficiency, prior: 0.9, spread: 0.1, highest: 1}
  - {kind: technologies, entries: [slingshot], key: rendezvous, prior: 10, spread: 0.7}
  - {kind: technologies, entries: [slingshot], key: stall, prior: 300, spread: 1}
  - {kind: technologies, entries: [efa], key: rendezvous, prior: 15, spread: 0.7}
sources:
  constants: estimate
