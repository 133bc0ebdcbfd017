#include "sim/network/network.hpp"

#include <algorithm>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/random.hpp"
#include "sim/network/crowding.hpp"
#include "sim/network/link_sums.hpp"

namespace racktwin::sim {
namespace {

using core::count_of;

constexpr int most_routed_flows = 1 << 20;
constexpr int most_live_flows = 2048;  // In one group. SimGrid's solver grows as the square of the coupled flows.

}  // namespace

void Network::run_by(const workloads::Software& stack) {
  const topology::Technology& technology = cluster.design.technology;
  const double nics = std::max(1.0, 1.0 * cluster.node.nics / cluster.node.gpus);
  const double used_share = (1 + (nics - 1) * technology.further_nic_efficiency) / nics;
  efficiency_ = stack.fabric_efficiency * technology.job_efficiency * used_share;
  link_spread_ = stack.link_spread;
}

std::vector<int> Network::gpus_of(int communicator, int group) const {
  std::vector<int> gpus = communicators[communicator].groups[group];
  for (int& member : gpus) member = gpu_of_rank_[member];
  return gpus;
}

topology::Reach Network::torus_reach(const std::vector<int>& gpus) {
  if (chips_.empty()) {
    for (const auto& slice : by_domain(cluster, gpu_of_rank_)) {
      for (int chip = 0; chip < count_of(slice); ++chip) chips_[slice[chip]] = {chip, count_of(slice)};
    }
  }
  std::vector<int> chips = gpus;
  for (int& chip : chips) chip = chips_.at(chip).first;
  return topology::reach_of(topology::slice_of(chips_.at(gpus.front()).second, cluster.node.interconnect), chips);
}

int Network::bridge_links(int communicator) const {
  const topology::Bridges& bridges = cluster.node.interconnect.bridges;
  if (bridges.links.empty()) return 0;

  std::optional<int> fewest;
  for (int group = 0; group < count_of(communicators[communicator].groups); ++group) {
    for (const auto& members : by_domain(cluster, gpus_of(communicator, group))) {
      if (members.size() == 1) continue;
      const int links = bridges.links_among(members);
      fewest = std::min(links, fewest.value_or(links));
    }
  }
  return fewest.value_or(0);
}

/// Most groups are pairs, which need no lists.
void Network::add_pair(int one, int other, GroupShape& worst) const {
  worst.ranks = std::max(worst.ranks, 2);
  if (cluster.domain_of(one) == cluster.domain_of(other)) {
    worst.local_ranks = std::max(worst.local_ranks, 2);
    return;
  }
  worst.domains = std::max(worst.domains, 2);
  worst.switch_hops =
      std::max(worst.switch_hops, cluster.fabric->switch_hops(cluster.node_of(one), cluster.node_of(other)));
}

const GroupShape& Network::shape(int communicator) {
  const auto [found, is_new] = shapes_.try_emplace(communicator);
  GroupShape& worst = found->second;
  if (is_new) worst.bridge_links = bridge_links(communicator);
  for (int group = 0; is_new && group < count_of(communicators[communicator].groups); ++group) {
    const std::vector<int>& ranks = communicators[communicator].groups[group];
    if (ranks.size() == 2 && cluster.node.interconnect.kind != topology::InterconnectKind::torus) {
      add_pair(gpu_of_rank_[ranks[0]], gpu_of_rank_[ranks[1]], worst);
      continue;
    }

    const auto gpus = gpus_of(communicator, group);
    const auto domains = by_domain(cluster, gpus);
    worst.ranks = std::max(worst.ranks, count_of(gpus));
    worst.domains = std::max(worst.domains, count_of(domains));
    for (const auto& members : domains) worst.local_ranks = std::max(worst.local_ranks, count_of(members));
    if (cluster.node.interconnect.kind == topology::InterconnectKind::torus) {
      const topology::Reach reach = torus_reach(domains.front());
      worst.torus = {group == 0 ? reach.links : std::min(worst.torus.links, reach.links),
                     std::max(worst.torus.hops, reach.hops), std::max(worst.torus.crossing, reach.crossing)};
    }
    if (domains.size() == 1) continue;
    const int hops = cluster.fabric->switch_hops(cluster.node_of(domains[0][0]), cluster.node_of(domains[1][0]));
    worst.switch_hops = std::max(worst.switch_hops, hops);
  }
  return worst;
}

int Network::paths() const {
  return cluster.fabric->hashes_each_flow() ? cluster.design.queue_pairs() : cluster.fabric->adaptive_paths();
}

template <class Visit>
void Network::route(int communicator, int group, Pattern pattern, int most_flows, double detoured, Visit visit) const {
  const int spread = cluster.fabric->adaptive_paths();
  const int split = paths();
  std::vector<int> links;
  int number = 0;
  for (const Flow& flow : flows_of(pattern, gpus_of(communicator, group), cluster, nccl, most_flows / split,
                                   communicators[communicator].servers)) {
    const std::uint64_t first_path = core::hash(communicator, group, number) / spread * spread;
    for (int path = 0; path < split; ++path, ++number) {
      // A stride that shares no factor with the number of paths keeps the direct ones evenly spaced.
      const bool detours = path * 13 % split < detoured * split;
      cluster.fabric->route(flow.from, flow.to,
                            spread > 1 ? first_path + path : core::hash(communicator, group, number), links, detours);
      visit(links, flow.share / split);
    }
  }
}

Footprint Network::measure(int communicator, Pattern pattern, double detoured) {
  LinkSums<std::pair<int, double>> sums;
  const auto add = [&](const std::vector<int>& links, double share) {
    for (const int link : links) {
      auto& [flows, load] = sums[link];
      ++flows;
      load += share;
    }
  };
  const int groups = count_of(communicators[communicator].groups);
  for (int group = 0; group < groups; ++group)
    route(communicator, group, pattern, most_routed_flows / groups, detoured, add);

  Footprint print{.detoured = detoured};
  print.loads.reserve(sums.size());
  sums.each([&](int link, const std::pair<int, double>& sum) {
    print.loads.push_back({link, sum.first, sum.second});
    const Bandwidth rate = capacity(link) / sum.second;
    if (print.limiting_link >= 0 && rate >= print.rate * (1 - 1e-9)) return;
    print.limiting_link = link;
    print.rate = rate;
  });
  return print;
}

double Network::crowding_of(const Footprint& print) const {
  const topology::Links& links = cluster.fabric->links();
  int cables_in_use = 0;
  for (const auto& [link, flows, share] : print.loads) cables_in_use += links[link].tier > 0 ? links[link].cables : 0;

  const int split = paths();
  std::tuple<bool, int, int> last_kind;
  double factor = 1;
  double worst = 1;
  for (const auto& [link, pieces, share] : print.loads) {
    const topology::Link own = links[link];
    const int flows = core::divide_up(pieces, split);
    const std::tuple kind{own.tier > 0, own.cables, flows};
    if (std::exchange(last_kind, kind) != kind) factor = crowding_on(own, flows, cables_in_use, cluster.design);
    if (factor > worst) worst = std::max(worst, factor * (print.rate * share / capacity(link)));
  }
  return worst < 1 + 1e-8 ? 1 : worst;
}

/// Adaptive switches send more of the traffic round for as long as that relieves the fullest link.
const Footprint& Network::footprint(int communicator, Pattern pattern) {
  const auto [found, is_new] = footprints_.try_emplace({communicator, pattern});
  Footprint& print = found->second;
  if (!is_new || shape(communicator).domains == 1) return print;

  print = measure(communicator, pattern, 0);
  for (const double detoured : {0.25, 0.5, 0.75, 0.875}) {
    if (!cluster.fabric->has_detours() || print.limiting_link < 0 ||
        cluster.fabric->links()[print.limiting_link].tier == 0)
      break;
    Footprint other = measure(communicator, pattern, detoured);
    if (other.rate <= print.rate) break;
    print = std::move(other);
  }
  print.crowding = crowding_of(print);
  return print;
}

const std::vector<RoutedFlow>& Network::live_flows(int communicator, int group, Pattern pattern) {
  const auto [found, is_new] = live_flows_.try_emplace({communicator, group, pattern});
  auto& flows = found->second;
  if (!is_new) return flows;
  route(communicator, group, pattern, most_live_flows, footprint(communicator, pattern).detoured,
        [&](const std::vector<int>& links, double share) {
          flows.push_back({links, share});
        });
  return flows;
}

void Network::assume(int communicator, const GroupShape& shape, Pattern pattern, Bandwidth rate) {
  shapes_[communicator] = shape;
  footprints_[{communicator, pattern}] = {.limiting_link = shape.domains > 1 ? 0 : -1,
                                          .rate = rate * cluster.design.technology.efficiency * efficiency_};
}

Bandwidth Network::whole_capacity(int link) const {
  return cluster.fabric->links()[link].capacity * cluster.design.technology.efficiency * efficiency_;
}

Bandwidth Network::capacity(int link) const {
  const Bandwidth whole = whole_capacity(link);
  if (background_.empty()) return whole;
  const auto others = background_.find(link);
  return others == background_.end() ? whole : std::max(whole - others->second.load, whole / (1 + others->second.jobs));
}

}  // namespace racktwin::sim
