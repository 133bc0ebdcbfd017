description: NCCL 2.27, whose constants also stand in for RCCL
ll:
  payload: 0.5
  ring_network: 0 us
  tree_network: 2.3 us
ll128:
  payload: 0.92
  launch: 2.12
  ring_hop: 3.17
  tree_hop: 2.08
  ring_network: 1.3 us
  tree_network: 5.8 us
simple:
  launch: 1.27
  ring_hop: 5.67
  tree_hop: 6.67
  ring_network: 11.3 us
  tree_network: 11.3 us
nvls_hops: 41.7
tree_efficiency: 0.92
tree_chunks: 2.93
nvls_tree_efficiency: 0.942
p2p_efficiency: 0.951
copy_efficiency: 0.314
network_chunk: 4.73 us
peer_time: 2.59 us
peer_bandwidth: 26.9 GB/s
network_heads: 8
chain_chunks: 1.2
sharp_efficiency: 0.785
ll_network_ceiling: 20.4 GB/s
pat_efficiency: 0.75
pat_rank_time: 2.8 us
stall_chance: 0.002
one_channel_ranks: 65
sources:
  tree_chunks, nvls_tree_efficiency, p2p_efficiency, copy_efficiency, network_chunk, peer_time, peer_bandwidth: estimate, fitted to published measurements (docs/validation.md)
  ll, ll128, simple, nvls_hops, tree_efficiency: second-hand, src/graph/tuning.cc of NCCL 2.27.7, relative to its ring LL figures
  network_heads: estimate
  chain_chunks, sharp_efficiency: estimate, fitted to published measurements (docs/validation.md)
  ll_network_ceiling, pat_efficiency: second-hand, src/graph/tuning.cc of NCCL 2.27.7
  one_channel_ranks: NVIDIA/nccl, where it computes its point-to-point channels, taking 16 of them and 8 peers in a batch
  pat_rank_time, stall_chance: estimate
