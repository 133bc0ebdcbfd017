#include "topology/shapes/dragonfly.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/arithmetic.hpp"

namespace racktwin::topology {
namespace {

/// A run of the wiring's switches.
struct SwitchGroup {
  int first = 0;
  int size = 0;
  int cables_out = 0;

  /// Cables to other groups are dealt to its switches in turn.
  int next_switch() { return first + cables_out++ % size; }
};

/// As few as can hold the switches, as equal as can be, and each of whole `blocks`.
std::vector<SwitchGroup> add_groups(int blocks, int block_size, int most_in_a_group, Wiring& wiring) {
  const int count = core::divide_up(blocks, most_in_a_group / block_size);
  std::vector<SwitchGroup> groups;
  for (int group = 0; group < count; ++group) {
    const int size = (blocks / count + (group < blocks % count ? 1 : 0)) * block_size;
    groups.push_back({core::count_of(wiring.switches), size});
    for (int each = 0; each < size; ++each) wiring.switches.push_back({fmt::format("leaf-{}", wiring.switches.size())});
  }
  return groups;
}

void join_switches(const SwitchGroup& group, int ports, int most_cables, Bandwidth rate, Wiring& wiring) {
  for (int upper = group.first + 1; upper < group.first + group.size; ++upper) {
    const int cables = std::min(most_cables, ports / (group.size - 1));
    for (int lower = group.first; lower < upper; ++lower)
      wiring.trunks.insert(wiring.trunks.end(), cables, {lower, upper, rate});
  }
}

void join_groups(std::vector<SwitchGroup> groups, int ports, Bandwidth rate, Wiring& wiring) {
  const int others = core::count_of(groups) - 1;
  if (others == 0) return;
  const int cables = groups.back().size * ports / others;
  if (cables == 0)
    throw core::ValueError(fmt::format(
        "a dragonfly of these switches cannot join {} groups; choose a larger radix, or a fat tree", others + 1));

  for (int upper = 1; upper <= others; ++upper) {
    for (int lower = 0; lower < upper; ++lower) {
      for (int cable = 0; cable < cables; ++cable)
        wiring.trunks.push_back({groups[lower].next_switch(), groups[upper].next_switch(), rate});
    }
  }
}

Wiring unplugged_hosts(const TreeSize& size) {
  Wiring wiring{.allows_detours = true};
  for (int node = 0; node < size.nodes; ++node)
    wiring.hosts.push_back({fmt::format("node-{}", node), std::vector<Adapter>(size.nics)});
  return wiring;
}

void plug_in(const TreeSize& size, const FabricDesign& design, int plane, int first_leaf, int node_ports,
             Wiring& wiring) {
  const int rails = size.nics / design.planes;
  for (int node = 0; node < size.nodes; ++node) {
    for (int rail = 0; rail < rails; ++rail) {
      const int leaf = design.rail_optimized ? node / node_ports * rails + rail : (node * rails + rail) / node_ports;
      wiring.hosts[node].adapters[rail * design.planes + plane] = {first_leaf + leaf, size.rate};
    }
  }
}

}  // namespace

Wiring build_dragonfly(const TreeSize& size, const FabricDesign& design) {
  const int rails = size.nics / design.planes;
  if (size.nodes == 1 || size.nodes * rails <= size.radix) return build_fat_tree(size, design);

  const int node_ports = size.radix / 4;
  const int local_ports = size.radix / 2;
  const auto global_ports = static_cast<int>(std::ceil(node_ports / design.oversubscription_at(0) - 1e-9));

  // A block of rails has a switch for each NIC of a node, and stays in one group.
  const int block_size = design.rail_optimized ? rails : 1;
  const int blocks = core::divide_up(size.nodes * rails / block_size, node_ports);
  if (block_size > local_ports + 1)
    throw core::ValueError("a dragonfly's group cannot hold a switch for each rail; set rail_optimized: false");

  Wiring wiring = unplugged_hosts(size);
  for (int plane = 0; plane < design.planes; ++plane) {
    const auto groups = add_groups(blocks, block_size, local_ports + 1, wiring);
    plug_in(size, design, plane, groups.front().first, node_ports, wiring);
    for (const SwitchGroup& group : groups) join_switches(group, local_ports, node_ports, size.rate, wiring);
    join_groups(groups, global_ports, size.rate, wiring);
  }
  return wiring;
}

Wiring build_dragonfly_plus(const TreeSize& size, const FabricDesign& design) {
  const int rails = size.nics / design.planes;
  const int half = size.radix / 2;
  const int block_size = design.rail_optimized ? rails : 1;
  const int blocks = core::divide_up(size.nodes * rails / block_size, half);
  if (size.nodes == 1 || blocks * block_size <= half)
    return build_fat_tree(size, {.rail_optimized = design.rail_optimized, .planes = design.planes});
  if (block_size > half)
    throw core::ValueError("a dragonfly's group cannot hold a switch for each rail; set rail_optimized: false");

  const auto global_ports = static_cast<int>(std::ceil(half / design.oversubscription_at(0) - 1e-9));
  Wiring wiring = unplugged_hosts(size);
  int spines_so_far = 0;
  for (int plane = 0; plane < design.planes; ++plane) {
    const auto groups = add_groups(blocks, block_size, half, wiring);
    plug_in(size, design, plane, groups.front().first, half, wiring);

    std::vector<SwitchGroup> tops;
    for (const SwitchGroup& leaves : groups) {
      SwitchGroup spines = tops.emplace_back(SwitchGroup{core::count_of(wiring.switches), leaves.size});
      for (int each = 0; each < spines.size; ++each)
        wiring.switches.push_back({fmt::format("spine-{}", spines_so_far++), 1});
      for (int leaf = leaves.first; leaf < leaves.first + leaves.size; ++leaf) {
        for (int port = 0; port < half; ++port) wiring.trunks.push_back({leaf, spines.next_switch(), size.rate});
      }
    }
    join_groups(tops, global_ports, size.rate, wiring);
  }
  return wiring;
}

}  // namespace racktwin::topology
