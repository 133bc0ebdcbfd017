#include "sim/network/nccl.hpp"

#include <algorithm>
#include <cmath>

#include "core/settings/catalog.hpp"

namespace racktwin::sim {

void declare(core::Settings& settings, ProtocolTraits& traits) {
  settings.add("payload", traits.payload, "Share of the bytes sent that are data.").share();
  settings.add("launch", traits.launch, "Multiple of the interconnect's launch time.").within(0, 1000);
  settings.add("ring_hop", traits.ring_hop, "Multiple of the interconnect's hop, in a ring.").within(0, 1000);
  settings.add("tree_hop", traits.tree_hop, "The same in a tree.").within(0, 1000);
  settings.add("ring_network", traits.ring_network, "Added to each network hop of a ring.");
  settings.add("tree_network", traits.tree_network, "The same in a tree.");
}

double Correction::at(Bytes size) const {
  const std::size_t count = std::min(sizes.size(), factors.size());
  std::size_t above = 0;
  while (above < count && sizes[above] <= size.value()) ++above;
  if (above == 0 || above == count) return count == 0 ? 1 : factors[above == 0 ? 0 : count - 1];
  return std::lerp(factors[above - 1], factors[above],
                   std::log(size.value() / sizes[above - 1]) / std::log(sizes[above] / sizes[above - 1]));
}

void declare(core::Settings& settings, Correction& correction) {
  settings.add("op", correction.op, "The collective.").required();
  settings.add("ranks", correction.ranks, "It applies to groups of this many ranks,").required();
  settings.add("domains", correction.domains, "in this many NVLink domains.").required();
  settings.add("sizes", correction.sizes, "In bytes, rising.").within(1, 1e18).required();
  settings.add("factors", correction.factors, "Measured over modelled time at each size.").within(0.01, 100).required();
}

void declare(core::Settings& settings, Nccl& nccl) {
  settings.typical = [](const core::Node&) { return core::catalog::expanded("collectives", "nccl"); };
  settings.add("corrections", nccl.corrections, "Written by a calibration.");
  settings.add("name", nccl.name, "Shown in results.");
  settings.add("algorithm", nccl.algorithm, "As NCCL_ALGO: used wherever it can run.").by_default("the fastest");
  settings.add("protocol", nccl.protocol, "As NCCL_PROTO: used wherever it can run.").by_default("the fastest");
  settings.add("pxn", nccl.pxn, "Point-to-point data first crosses NVLink to the NIC on its destination's rail.");
  settings.add("nvls", nccl.nvls, "Reduce in the NVSwitch where the node can.");
  settings.add("ll", nccl.ll, "Each 4 data bytes travel with a flag.");
  settings.add("ll128", nccl.ll128, "Each 120 data bytes travel with a flag.");
  settings.add("simple", nccl.simple, "No flags, and a fence for each chunk.");
  settings.add("nvls_hops", nccl.nvls_hops, "Latency of a reduction in the NVSwitch, in interconnect hops.")
      .within(0, 1000);
  settings.add("tree_efficiency", nccl.tree_efficiency, "A tree's share of the bandwidth that a ring reaches.").share();
  settings
      .add("tree_chunks", nccl.tree_chunks,
           "A tree's pipelining cost for each level, in the interconnect's chunk times.")
      .within(0, 1000);
  settings
      .add("chain_chunks", nccl.chain_chunks,
           "The same for the first level with the chains inside its domains. Lone GPUs pay none.")
      .within(0, 1000)
      .by_default("tree_chunks");
  settings
      .add("sharp_efficiency", nccl.sharp_efficiency,
           "Share of the bandwidth that reductions in the fabric's switches reach.")
      .share();
  settings.add("pat_efficiency", nccl.pat_efficiency, "PAT's share of the bandwidth that a ring reaches; 0 without it.")
      .within(0, 1);
  settings.add("pat_rank_time", nccl.pat_rank_time, "What each rank adds to its latency.");
  settings
      .add("ll_network_ceiling", nccl.ll_network_ceiling,
           "Most bus bandwidth that LL reaches across domains, for each host of one.")
      .positive()
      .by_default("none");
  settings.add("stall_chance", nccl.stall_chance, "That one node makes a chunk wait for the technology's `stall`.")
      .within(0, 1);
  settings
      .add("one_channel_ranks", nccl.one_channel_ranks, "From so many ranks a remote peer gets one channel of the two.")
      .positive()
      .by_default("never");
  settings
      .add("nvls_tree_efficiency", nccl.nvls_tree_efficiency,
           "Share of NVLS's bandwidth left when nodes are joined above it.")
      .share();
  settings.add("p2p_efficiency", nccl.p2p_efficiency, "An all-to-all's share of the bandwidth that a ring reaches.")
      .share();
  settings
      .add("copy_efficiency", nccl.copy_efficiency,
           "Share of the memory bandwidth at which a rank copies its own part; 0 for no cost.")
      .within(0, 1);
  settings.add("network_chunk", nccl.network_chunk,
               "Added to the interconnect's chunk time when data crosses the fabric.");
  settings.add("peer_time", nccl.peer_time, "Cost of each further remote peer in an all-to-all.");
  settings.add("peer_bandwidth", nccl.peer_bandwidth, "Most that the channels to one remote peer carry.").positive();
  settings.add("network_heads", nccl.network_heads, "Most GPUs of one NVLink domain whose NICs carry a ring or tree.")
      .positive();
}

}  // namespace racktwin::sim
