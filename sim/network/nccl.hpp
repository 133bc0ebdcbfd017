#pragma once

#include <optional>
#include <string>

#include "core/settings/settings.hpp"
#include "workloads/graph/graph.hpp"

namespace racktwin::sim {

enum class Algorithm { ring, tree, nvls, nvls_tree, sharp, p2p, pat };
inline core::Names names(Algorithm /*unused*/) { return {"ring", "tree", "nvls", "nvls-tree", "sharp", "p2p", "pat"}; }

enum class Protocol { ll, ll128, simple };
inline core::Names names(Protocol /*unused*/) { return {"ll", "ll128", "simple"}; }

/// Latencies are relative to the hardware's LL figures, so that one table serves every GPU.
struct ProtocolTraits {
  double payload = 1;
  double launch = 1;
  double ring_hop = 1;
  double tree_hop = 1;
  Seconds ring_network;
  Seconds tree_network;
};

/// What a calibration found the model to miss for one collective on groups of one shape, by message size.
struct Correction {
  workloads::Collective op = workloads::Collective::all_reduce;
  int ranks = 0;
  int domains = 0;
  std::vector<double> sizes;  // In bytes, rising.
  std::vector<double> factors;

  /// Linear in the size's logarithm between the measured sizes, and level beyond them.
  [[nodiscard]] double at(Bytes size) const;
};

/// The collective library. The defaults describe one that wastes nothing.
struct Nccl {
  std::string name = "custom";
  std::optional<Algorithm> algorithm;
  std::optional<Protocol> protocol;
  bool pxn = true;
  bool nvls = true;
  ProtocolTraits ll, ll128, simple;
  double nvls_hops = 0;
  double tree_efficiency = 1;
  double tree_chunks = 0;
  std::optional<double> chain_chunks;
  double sharp_efficiency = 1;
  double pat_efficiency = 0;
  Seconds pat_rank_time;
  Bandwidth ll_network_ceiling{1e15};
  double stall_chance = 0;
  int one_channel_ranks = 100'000'000;
  double nvls_tree_efficiency = 1;
  double p2p_efficiency = 1;
  double copy_efficiency = 0;
  Seconds network_chunk;
  Seconds peer_time;
  Bandwidth peer_bandwidth{1e15};
  int network_heads = 1024;
  std::vector<Correction> corrections;

  [[nodiscard]] const ProtocolTraits& traits(Protocol which) const {
    return which == Protocol::ll ? ll : which == Protocol::ll128 ? ll128 : simple;
  }
};

void declare(core::Settings& settings, ProtocolTraits& traits);
void declare(core::Settings& settings, Correction& correction);
void declare(core::Settings& settings, Nccl& nccl);

}  // namespace racktwin::sim
