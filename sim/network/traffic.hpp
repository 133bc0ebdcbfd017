#pragma once

#include <vector>

#include "sim/network/nccl.hpp"
#include "topology/cluster.hpp"

namespace racktwin::sim {

/// The ways in which a group's data crosses the fabric. A pattern's steady flows serve every message size.
enum class Pattern { ring, tree, all_to_all, shift, pair, push, pull };
inline core::Names names(Pattern /*unused*/) {
  return {"ring", "tree", "all-to-all", "send/receive", "send", "push", "pull"};
}

struct Flow {
  topology::Port from;
  topology::Port to;
  double share = 0;  // Bytes that it carries for each byte of the pattern.
};

/// A group's GPUs by NVLink domain, with the domains in the order of their first rank.
[[nodiscard]] std::vector<std::vector<int>> by_domain(const topology::Cluster& cluster, const std::vector<int>& gpus);

/// One flow for each edge and channel that leaves a domain. An all-to-all with more than `most_flows` keeps evenly
/// spaced shifts of its N - 1, which stand for the others.
/// Pushes go to the first `servers` domains, and pulls come from them.
[[nodiscard]] std::vector<Flow> flows_of(Pattern pattern, const std::vector<int>& gpus,
                                         const topology::Cluster& cluster, const Nccl& nccl, int most_flows,
                                         int servers = 0);

}  // namespace racktwin::sim
