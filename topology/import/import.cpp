#include "topology/import/import.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <span>

#include "core/arithmetic.hpp"
#include "core/files/file.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "topology/import/ibnetdiscover.hpp"
#include "topology/import/slurm_topology.hpp"
#include "topology/routing/switch_graph.hpp"
#include "topology/shapes/host_list.hpp"

namespace racktwin::topology {
namespace {

using core::count_of;

/// Blocks say which nodes are close, and take for granted a network above them.
void join_blocks(Wiring& wiring) {
  const int blocks = count_of(wiring.switches);
  if (blocks == 1) return;
  wiring.switches.push_back({"above-blocks", 1});
  for (int block = 0; block < blocks; ++block) wiring.trunks.push_back({block, blocks});
}

Wiring read_wiring(const TreeSize& size, const FabricDesign& design) {
  const std::string& file = design.import.absolute;
  const std::string text = core::read_text(file);
  const std::string plain = core::lower(text);
  if (!is_topology_yaml(text) && !core::contains(plain, "blockname") && !core::contains(plain, "switchname")) {
    Wiring wiring = parse_ibnetdiscover(text, file);
    assign_tiers(wiring);
    wiring.has_recorded_rates = true;
    return wiring;
  }
  Wiring wiring = parse_slurm_topology(text, file);
  if (lists_blocks(text)) join_blocks(wiring);
  add_capacities(wiring, size, design);
  return wiring;
}

/// Moves the hosts that can be nodes to the front, and counts them.
int rank_hosts(std::vector<WiredHost>& hosts, const TreeSize& size, const std::string& listed) {
  if (!listed.empty()) {
    const auto names = expand_host_list(listed);
    std::set<std::string> wanted(names.begin(), names.end());
    const auto end =
        std::stable_partition(hosts.begin(), hosts.end(), [&](const auto& host) { return wanted.contains(host.name); });
    for (auto host = hosts.begin(); host != end; ++host) wanted.erase(host->name);
    if (!wanted.empty()) {
      throw core::ValueError(fmt::format("fabric.hosts lists {}, which the file lacks; it has names like {}",
                                         *wanted.begin(), hosts.back().name));
    }
    return static_cast<int>(end - hosts.begin());
  }
  const auto usable = [&](const WiredHost& host) { return std::min(count_of(host.adapters), size.nics); };
  std::ranges::stable_sort(hosts, std::greater(), usable);
  if (size.nodes > 0) return count_of(hosts);
  return static_cast<int>(std::ranges::count(hosts, usable(hosts.front()), usable));
}

/// "gpu[07-09] and 12 more".
std::string some_names(std::vector<std::string> names) {
  constexpr int most_named = 8;
  const int more = count_of(names) - most_named;
  std::ranges::sort(names, naturally_before);
  if (more <= 0) return compress_host_list(names);

  names.resize(most_named);
  return fmt::format("{} and {} more", compress_host_list(names), core::grouped(more));
}

/// Those with the most adapters come first: they may be GPU nodes with a dead link.
std::string describe_hosts(std::span<const WiredHost> hosts) {
  std::map<int, std::vector<std::string>, std::greater<>> by_adapters;
  for (const WiredHost& host : hosts) by_adapters[count_of(host.adapters)].push_back(host.name);

  std::vector<std::string> parts;
  parts.reserve(by_adapters.size());
  for (const auto& [adapters, names] : by_adapters) {
    parts.push_back(fmt::format("{} with {} ({})", core::grouped(count_of(names)), core::counted(adapters, "adapter"),
                                some_names(names)));
  }
  return core::join(parts, ", ");
}

}  // namespace

void assign_tiers(Wiring& wiring) {
  std::vector<int> adapters(wiring.switches.size());
  std::vector<int> trunks(wiring.switches.size());
  for (const auto& host : wiring.hosts) {
    for (const auto& adapter : host.adapters) ++adapters[adapter.leaf];
  }
  for (const auto& trunk : wiring.trunks) {
    ++trunks[trunk.lower];
    ++trunks[trunk.upper];
  }
  // A spine often carries a manager or a storage server: a few hosts, beside switches that have more.
  std::vector<bool> has_fuller_neighbours(wiring.switches.size(), true);
  for (const auto& trunk : wiring.trunks) {
    if (adapters[trunk.lower] >= adapters[trunk.upper]) has_fuller_neighbours[trunk.lower] = false;
    if (adapters[trunk.upper] >= adapters[trunk.lower]) has_fuller_neighbours[trunk.upper] = false;
  }
  std::vector<int> leaves;
  for (int i = 0; i < count_of(adapters); ++i) {
    if (adapters[i] > 0 && !(has_fuller_neighbours[i] && 2 * adapters[i] < trunks[i])) leaves.push_back(i);
  }
  const auto hops = SwitchGraph(wiring).distances(leaves);
  for (int i = 0; i < count_of(hops); ++i) wiring.switches[i].tier = hops[i] == SwitchGraph::unreachable ? 0 : hops[i];
  for (auto& trunk : wiring.trunks) {
    if (hops[trunk.lower] > hops[trunk.upper]) std::swap(trunk.lower, trunk.upper);
  }
}

ImportedFabric import_fabric(const TreeSize& size, const FabricDesign& design) {
  ImportedFabric imported{read_wiring(size, design)};
  auto& hosts = imported.wiring.hosts;
  if (hosts.empty()) throw core::ValueError("the file lists no hosts; give one that does");
  const int available = rank_hosts(hosts, size, design.hosts);
  imported.nodes = size.nodes > 0 ? size.nodes : available;
  if (imported.nodes > available || available == 0) {
    throw core::ValueError(
        fmt::format("there are {} hosts to use, not {}; lower cluster.nodes or leave it out", available, size.nodes));
  }
  const auto end = hosts.begin() + imported.nodes;
  std::sort(hosts.begin(), end,
            [](const auto& one, const auto& other) { return naturally_before(one.name, other.name); });

  // Those that fabric.hosts does not list are left out on purpose.
  const int offered = design.hosts.empty() ? count_of(hosts) : available;
  if (offered > imported.nodes) {
    imported.warnings.push_back(fmt::format(
        "{} of {} hosts {} left out: {}; {} to use them, or list the nodes in fabric.hosts",
        core::grouped(offered - imported.nodes), core::grouped(offered), offered - imported.nodes == 1 ? "is" : "are",
        describe_hosts({end, hosts.begin() + offered}), size.nodes > 0 ? "raise cluster.nodes" : "set cluster.nodes"));
  }

  const auto short_of_nics =
      std::count_if(hosts.begin(), end, [&](const auto& host) { return count_of(host.adapters) < size.nics; });
  if (short_of_nics > 0) {
    imported.warnings.push_back(
        fmt::format("the imported fabric shows fewer than {} NICs on {}; their GPUs share the ones it shows", size.nics,
                    core::counted(short_of_nics, "node")));
  }
  return imported;
}

}  // namespace racktwin::topology
