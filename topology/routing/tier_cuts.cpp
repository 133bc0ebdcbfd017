#include "topology/routing/tier_cuts.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "core/arithmetic.hpp"

namespace racktwin::topology {

TierCuts::TierCuts(const Wiring& wiring, Links& links) : wiring_(wiring), links_(links) {
  const int switches = core::count_of(wiring.switches);
  const int cuts = std::max(1, core::count_of(wiring.switches_by_tier()) - 1);
  for (int tier = 0; tier < cuts; ++tier) {
    const auto& [part_of, first] =
        cuts_.emplace_back(Cut{tier == 0 ? core::sequence(switches) : components(wiring, tier), core::count_of(links)});
    std::vector<Link> pooled(2 * part_of.size(), {Bandwidth{}, tier + 1, 0});
    for (const Trunk& trunk : wiring.trunks) {
      if (part_of[trunk.lower] == part_of[trunk.upper] || trunk.rate == Bandwidth{}) continue;
      for (const int part : {part_of[trunk.lower], part_of[trunk.upper]}) {
        pooled[2 * part].capacity += trunk.rate;
        ++pooled[2 * part].cables;
        pooled[2 * part + 1] = pooled[2 * part];
      }
    }
    links.add_pooled(pooled);
  }
}

void TierCuts::add_links(const Connection& connection, std::vector<int>& path) const {
  for (const Cut& cut : cuts_) {
    const int from = cut.part_of[connection.from_leaf];
    const int to = cut.part_of[connection.to_leaf];
    if (from == to) return;
    path.push_back(cut.first_link + 2 * from);
    path.push_back(cut.first_link + 2 * to + 1);
  }
}

int TierCuts::hops(int from_leaf, int to_leaf) const {
  const auto joins = [&](const Cut& cut) { return cut.part_of[from_leaf] == cut.part_of[to_leaf]; };
  return 2 * static_cast<int>(std::ranges::find_if(cuts_, joins) - cuts_.begin());
}

std::string TierCuts::part_name(int link) const {
  const int tier = links_[link].tier;
  const Cut& cut = cuts_[tier - 1];
  const auto member = std::ranges::find(cut.part_of, (link - cut.first_link) / 2) - cut.part_of.begin();
  return (tier > 1 ? "the pod of " : "") + wiring_.switches[member].name;
}

Bandwidth TierCuts::throughput(const std::vector<Bandwidth>& attached, const std::vector<int>& island) const {
  std::map<int, Bandwidth> offered;  // By a switch that stands for its part of the fabric.
  for (int at = 0; at < core::count_of(attached); ++at) {
    if (attached[at] > Bandwidth{}) offered[at] = attached[at];
  }

  Bandwidth weakest;
  for (const auto& cut : cuts_) {
    std::map<int, std::pair<int, Bandwidth>> parts;
    std::map<int, int> parts_of_island;
    for (const auto& [member, rate] : offered) {
      const auto [part, is_new] = parts.try_emplace(cut.part_of[member], member, Bandwidth{});
      part->second.second += rate;
      if (is_new) ++parts_of_island[island[member]];
    }
    offered.clear();
    weakest = {};
    for (const auto& [part, traffic] : parts) {
      const auto [member, rate] = traffic;
      const bool must_leave = parts_of_island[island[member]] > 1;
      weakest += offered[member] = must_leave ? std::min(rate, links_[cut.first_link + 2 * part].capacity) : rate;
    }
  }
  return weakest;
}

double TierCuts::congestion(const std::vector<Bandwidth>& attached, const std::vector<int>& island) const {
  std::map<int, Bandwidth> of_island;
  for (std::size_t at = 0; at < attached.size(); ++at) of_island[island[at]] += attached[at];

  double worst = 0;
  for (const Cut& cut : cuts_) {
    std::map<int, Bandwidth> inside;
    for (std::size_t at = 0; at < attached.size(); ++at) inside[cut.part_of[at]] += attached[at];
    for (std::size_t at = 0; at < attached.size(); ++at) {
      const int part = cut.part_of[at];
      const Bandwidth capacity = links_[cut.first_link + 2 * part].capacity;
      if (attached[at] == Bandwidth{} || capacity == Bandwidth{}) continue;
      const Bandwidth leaving = inside[part] * (1 - inside[part] / of_island[island[at]]);
      worst = std::max(worst, leaving / capacity);
    }
  }
  return worst;
}

}  // namespace racktwin::topology
