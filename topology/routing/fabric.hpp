#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "topology/routing/path_spread.hpp"
#include "topology/routing/single_path.hpp"
#include "topology/routing/tier_cuts.hpp"

namespace racktwin::topology {

/// A NIC, as a node and a rail.
struct Port {
  int node = 0;
  int rail = 0;
};

/// A wiring with the router that suits it. Links are named by their position in `links()`.
/// Adaptive routing pools a fat tree by tier. Where a graph is narrower than those cuts show, it follows every cable.
class Fabric {
 public:
  Fabric(Wiring wiring, Routing routing, std::uint64_t seed);
  Fabric(const Fabric&) = delete;
  Fabric& operator=(const Fabric&) = delete;

  [[nodiscard]] const Wiring& wiring() const { return wiring_; }
  [[nodiscard]] const Links& links() const { return links_; }
  [[nodiscard]] int tiers() const { return tiers_; }
  [[nodiscard]] std::string link_name(int link) const;
  /// "node-leaf", "leaf-spine", and so on.
  [[nodiscard]] std::string tier_of(int link) const;

  /// Replaces `path` by the links from one NIC to another. Where a NIC is dead or cut off, its node's other NICs stand
  /// in. `flow` tells connections apart under ECMP. Nodes that nothing joins are an InputError.
  void route(Port from, Port to, std::uint64_t flow, std::vector<int>& path, bool detour = false) const;
  /// Whether a flow can take a `detour`: by way of a leaf that its number chooses, as in Valiant's routing.
  [[nodiscard]] bool has_detours() const { return has_detours_; }
  /// Whether each flow keeps to the one path that a hash gives it.
  [[nodiscard]] bool hashes_each_flow() const { return hashes_each_flow_; }

  /// As Router::paths.
  [[nodiscard]] int adaptive_paths() const { return router_->paths(); }

  /// Switches on the way between two nodes' first NICs.
  [[nodiscard]] int switch_hops(int from_node, int to_node) const;

  /// What half of the first `nodes` hosts can send to the other half, over the weakest tier or the
  /// narrowest place of an irregular graph.
  [[nodiscard]] Bandwidth bisection(int nodes) const;

 private:
  [[nodiscard]] const Adapter& adapter(Port port) const { return wiring_.hosts[port.node].adapters[port.rail]; }
  [[nodiscard]] std::pair<Port, Port> live_ports(Port from, Port to, std::uint64_t flow) const;
  [[nodiscard]] TrunkLinks trunk_links() const { return {2 * first_adapter_.back()}; }
  void survey_graph();
  [[nodiscard]] const SwitchGraph& graph() { return graph_ ? *graph_ : graph_.emplace(wiring_); }

  Wiring wiring_;
  std::optional<SwitchGraph> graph_;  // Only the routers that follow cables need it.
  int tiers_;
  std::vector<int> island_;         // By switch: equal where any path exists.
  std::vector<int> first_adapter_;  // By host, with the total at the end.
  Links links_;
  TierCuts cuts_;
  std::optional<PathSpread> spread_;  // Where the cuts do not bound what the graph carries.
  PathSpread::Survey survey_;
  std::optional<SinglePath> single_path_;
  const Router* router_ = &cuts_;
  bool has_detours_ = false;
  bool hashes_each_flow_ = false;
};

}  // namespace racktwin::topology
