#include "topology/routing/fabric.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/arithmetic.hpp"
#include "core/random.hpp"

namespace racktwin::topology {
namespace {

using core::count_of;

/// Two switches that each keep this share of their up-links still have half of them in common.
constexpr double even_share = 0.75;
constexpr double least_pair_reach = 0.5;
/// By how much the cuts may understate the worst load and still stand for the graph.
constexpr double congestion_tolerance = 1.25;
/// Traffic between two halves is twice as heavy at their cut as even traffic, so a load above this can come to bind.
constexpr double binding_congestion = 0.5;

std::vector<int> first_adapters(const Wiring& wiring) {
  std::vector<int> first{0};
  for (const WiredHost& host : wiring.hosts) first.push_back(first.back() + count_of(host.adapters));
  return first;
}

/// A generated tree that has lost little needs no survey, which is slow for a large one.
bool has_even_tiers(const Wiring& wiring) {
  if (!wiring.is_fat_tree) return wiring.trunks.empty();

  Bandwidth whole_rate;
  std::vector<Bandwidth> upward(wiring.switches.size());
  std::vector<Bandwidth> downward(wiring.switches.size());
  std::vector<int> up_links(wiring.switches.size());
  for (const Trunk& trunk : wiring.trunks) {
    whole_rate = std::max(whole_rate, trunk.rate);
    upward[trunk.lower] += trunk.rate;
    downward[trunk.upper] += trunk.rate;
    ++up_links[trunk.lower];
  }
  for (std::size_t at = 0; at < upward.size(); ++at) {
    const bool is_dead = upward[at] + downward[at] == Bandwidth{};
    if (!is_dead && upward[at] < even_share * up_links[at] * whole_rate) return false;
  }
  return true;
}

}  // namespace

Fabric::Fabric(Wiring wiring, Routing routing, std::uint64_t seed)
    : wiring_(std::move(wiring)),
      tiers_(count_of(wiring_.switches_by_tier())),
      island_(components(wiring_, tiers_)),
      first_adapter_(first_adapters(wiring_)),
      links_(wiring_),
      cuts_(wiring_, links_) {
  if (!has_even_tiers(wiring_)) survey_graph();
  hashes_each_flow_ = routing == Routing::ecmp || (routing == Routing::hashed && spread_);
  has_detours_ = routing == Routing::adaptive && wiring_.allows_detours && spread_;
  if (hashes_each_flow_ || routing == Routing::d_mod_k) {
    router_ = &single_path_.emplace(wiring_, graph(), trunk_links(), hashes_each_flow_ ? Routing::ecmp : routing, seed);
  } else if (spread_) {
    router_ = &*spread_;
  }
}

void Fabric::survey_graph() {
  const std::vector<Bandwidth>& attached = spread_.emplace(wiring_, graph(), trunk_links()).attached();

  bool has_narrow_pair = false;
  std::vector<int> crossed;
  survey_ = spread_->survey([&](int from, int to, Bandwidth reach) {
    crossed.clear();
    cuts_.add_links({.from_leaf = from, .to_leaf = to}, crossed);
    Bandwidth bound = std::min(attached[from], attached[to]);
    for (const int link : crossed) bound = std::min(bound, links_[link].capacity);
    has_narrow_pair = has_narrow_pair || reach < least_pair_reach * bound;
  });

  const double tolerated = std::max(congestion_tolerance * cuts_.congestion(attached, island_), binding_congestion);
  if (!wiring_.allows_detours && !has_narrow_pair && survey_.congestion <= tolerated) spread_.reset();
}

std::pair<Port, Port> Fabric::live_ports(Port from, Port to, std::uint64_t flow) const {
  const int senders = count_of(wiring_.hosts[from.node].adapters);
  const int receivers = count_of(wiring_.hosts[to.node].adapters);
  const auto joined = [&](Port one, Port other) {
    return adapter(one).rate > Bandwidth{} && adapter(other).rate > Bandwidth{} &&
           island_[adapter(one).leaf] == island_[adapter(other).leaf];
  };
  if (from.rail < senders && to.rail < receivers && joined(from, to)) return {from, to};

  // Flows scatter over the other rails, and stay on one if they can.
  const int scatter = static_cast<int>(core::hash(flow) % 1024);
  for (int apart = 0; apart < receivers; ++apart) {
    for (int attempt = 0; senders > 0 && attempt <= senders; ++attempt) {
      const int shift = attempt == 0 ? 0 : attempt + scatter;
      const Port one{from.node, (from.rail + shift) % senders};
      const Port other{to.node, (to.rail + shift + apart) % receivers};
      if (joined(one, other)) return {one, other};
    }
  }
  throw core::InputError(
      {{{},
        "fabric",
        fmt::format("the fabric is partitioned: no path joins {} and {}; give the nodes NICs, repair "
                    "a fault or place the job on one side",
                    wiring_.hosts[from.node].name, wiring_.hosts[to.node].name)}});
}

void Fabric::route(Port from, Port to, std::uint64_t flow, std::vector<int>& path, bool detour) const {
  std::tie(from, to) = live_ports(from, to, flow);
  Connection connection{.from_adapter = first_adapter_[from.node] + from.rail,
                        .to_adapter = first_adapter_[to.node] + to.rail,
                        .from_leaf = adapter(from).leaf,
                        .to_leaf = adapter(to).leaf,
                        .flow = flow};
  path.assign(1, 2 * connection.from_adapter);
  if (detour && connection.from_leaf != connection.to_leaf) {
    const int via = adapter({static_cast<int>(core::hash(flow, from.node) % wiring_.hosts.size()), from.rail}).leaf;
    if (island_[via] == island_[connection.from_leaf]) {
      router_->add_links({.from_leaf = connection.from_leaf, .to_leaf = via, .flow = flow}, path);
      connection.from_leaf = via;
    }
  }
  router_->add_links(connection, path);
  path.push_back(2 * connection.to_adapter + 1);
}

int Fabric::switch_hops(int from_node, int to_node) const {
  const auto [from, to] = live_ports({from_node, 0}, {to_node, 0}, 0);
  if (spread_) return 1 + spread_->hops(adapter(from).leaf, adapter(to).leaf);

  return 1 + cuts_.hops(adapter(from).leaf, adapter(to).leaf);
}

/// The least of all bisections is NP-hard to find. Two are tried: the nodes in their order, and by the side of the most
/// congested cables on which they lie.
Bandwidth Fabric::bisection(int nodes) const {
  try {
    for (int node = 1; node < nodes; ++node) std::ignore = live_ports({0, 0}, {node, 0}, 0);
  } catch (const core::InputError&) {
    return {};
  }

  std::vector<Bandwidth> attached(wiring_.switches.size());
  for (int node = 0; node < nodes; ++node) {
    for (const Adapter& port : wiring_.hosts[node].adapters) attached[port.leaf] += std::min(port.rate, wiring_.slot);
  }
  const int half = nodes / 2;
  Bandwidth least = cuts_.throughput(attached, island_) * half / nodes;
  if (!spread_ || least == Bandwidth{}) return least;

  const auto side_of = [&](int node) {
    int nearer = 0;
    for (const Adapter& port : wiring_.hosts[node].adapters)
      nearer += spread_->hops(port.leaf, survey_.worst_from) - spread_->hops(port.leaf, survey_.worst_to);
    return nearer;
  };
  std::vector<int> by_side = core::sequence(nodes);
  std::ranges::stable_sort(by_side, {}, side_of);

  for (const auto& order : {core::sequence(nodes), by_side}) {
    const auto middle = order.begin() + nodes / 2;
    least = std::min(least, spread_->maximum_flow({order.begin(), middle}, {middle, order.end()}));
  }
  return least;
}

std::string Fabric::link_name(int link) const {
  const auto directed = [&](const std::string& lower, const std::string& upper) {
    return link % 2 == 0 ? lower + " -> " + upper : upper + " -> " + lower;
  };
  const int cable = link / 2;
  if (cable < first_adapter_.back()) {
    const int node = static_cast<int>(std::ranges::upper_bound(first_adapter_, cable) - first_adapter_.begin()) - 1;
    const Port port{node, cable - first_adapter_[node]};
    return directed(fmt::format("{} nic {}", wiring_.hosts[node].name, port.rail),
                    wiring_.switches[adapter(port).leaf].name);
  }
  if (link < cuts_.first_link()) {
    const Trunk& trunk = wiring_.trunks[cable - first_adapter_.back()];
    return directed(wiring_.switches[trunk.lower].name, wiring_.switches[trunk.upper].name);
  }
  return directed(cuts_.part_name(link), tiers_ == 1 ? "other leaves" : tier_name(links_[link].tier) + "s");
}

std::string Fabric::tier_of(int link) const {
  const int tier = links_[link].tier;
  return (tier == 0 ? "node" : tier_name(tier - 1)) + "-" + tier_name(std::min(tier, tiers_ - 1));
}

}  // namespace racktwin::topology
