#include "gui/data/fabric/fabric_scene.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/arithmetic.hpp"

namespace racktwin::gui {
namespace {

constexpr int most_bundles = 512;

/// Loads are numbered from the hottest.
int hotter(int one, int other) { return one < 0 || (other >= 0 && other < one) ? other : one; }

std::vector<std::vector<int>> reached_from(const Wiring& wiring, NodeRange nodes) {
  std::vector<char> is_reached(wiring.devices.size(), nodes.count == wiring.nodes() ? 1 : 0);
  for (const int node : std::span(wiring.rows.front().devices).subspan(nodes.first, nodes.count)) is_reached[node] = 1;
  std::vector<std::vector<int>> rows;
  for (const Wiring::Row& row : wiring.rows) {
    rows.emplace_back();
    for (const int device : row.devices) {
      if (is_reached[device] == 0) continue;
      rows.back().push_back(device);
      for (const int cable : wiring.devices[device].up) is_reached[wiring.cables[cable].upper] = 1;
    }
  }
  return rows;
}

/// Doubles from `unit`, so that boxes end where racks and pods do.
int group_size(const Wiring& wiring, const std::vector<int>& devices, int unit, double characters) {
  const auto digits =
      static_cast<double>(std::to_string(devices.empty() ? 0 : wiring.devices[devices.back()].position).size());
  int size = 1;
  while (size < core::count_of(devices) &&
         core::divide_up(core::count_of(devices), size) * (std::max(digits, 2.0) + (size == 1 ? 1.6 : 2.6)) >
             characters)
    size = size < unit ? unit : 2 * size;
  return size;
}

void add_row(FabricScene& scene, const Wiring& wiring, const std::vector<int>& devices, int row,
             std::vector<int>& box_of) {
  const std::size_t first = scene.boxes.size();
  const int size = scene.group[row];
  for (int i = 0; i < core::count_of(devices); ++i) {
    const Wiring::Device& device = wiring.devices[devices[i]];
    const bool starts_kind = i == 0 || device.is_other_host != wiring.devices[devices[i - 1]].is_other_host;
    if (starts_kind || (row == 0 ? device.position : i) % size == 0) scene.boxes.push_back({row});
    scene.boxes.back().devices.push_back(devices[i]);
    box_of[devices[i]] = core::count_of(scene.boxes) - 1;
  }
  const auto count = static_cast<double>(scene.boxes.size() - first);
  for (std::size_t i = first; i < scene.boxes.size(); ++i) {
    scene.boxes[i].left = static_cast<double>(i - first) / count;
    scene.boxes[i].right = scene.boxes[i].left + 1 / count;
  }
}

int add_port(FabricScene& scene, int node_box, int nic, int nics) {
  FabricScene::Box port = scene.boxes[node_box];
  const double width = (port.right - port.left) / (nics + 0.5);
  port.nic = nic;
  port.left += (nic + 0.25) * width;
  port.right = port.left + width;
  port.load = -1;
  scene.boxes.push_back(port);
  return core::count_of(scene.boxes) - 1;
}

}  // namespace

FabricScene scene_of(const Wiring& wiring, const FabricLoads::Period& period, NodeRange nodes, double characters) {
  const auto rows = reached_from(wiring, nodes);
  FabricScene scene;
  std::vector<int> box_of(wiring.devices.size(), -1);
  for (int row = 0; row < core::count_of(rows); ++row) {
    scene.shown.push_back(core::count_of(rows[row]));
    for (const int device : rows[row]) scene.other_hosts += wiring.devices[device].is_other_host ? 1 : 0;
    scene.group.push_back(group_size(wiring, rows[row], row == 0 ? wiring.rack_nodes : 1, characters));
    // Every switch of a tier may be cabled to every one below, and more lines than this are only a blur.
    const int below = row < 2 ? 1 : core::divide_up(scene.shown[row - 1], scene.group[row - 1]);
    while (scene.group[row] < scene.shown[row] &&
           below * core::divide_up(scene.shown[row], scene.group[row]) > most_bundles)
      scene.group[row] *= 2;
    add_row(scene, wiring, rows[row], row, box_of);
  }
  double ports = 0;
  for (const int node : rows.front()) ports += core::count_of(wiring.devices[node].up);
  scene.has_ports = scene.group.front() == 1 && ports > 0 && ports * 3.4 <= characters;
  std::unordered_map<long long, int> bundle_of;
  for (int device = 0; device < core::count_of(box_of); ++device) {
    const auto& up = wiring.devices[device].up;
    for (int port = 0; box_of[device] >= 0 && port < core::count_of(up); ++port) {
      const Wiring::Cable& cable = wiring.cables[up[port]];
      const int lower = scene.has_ports && wiring.devices[device].row == 0
                            ? add_port(scene, box_of[device], port, core::count_of(up))
                            : box_of[device];
      const int upper = box_of[cable.upper];
      if (upper < 0 || upper == lower) continue;
      const auto [entry, is_new] =
          bundle_of.try_emplace((static_cast<long long>(lower) << 32) + upper, core::count_of(scene.bundles));
      if (is_new) scene.bundles.push_back({lower, upper});
      FabricScene::Bundle& bundle = scene.bundles[entry->second];
      ++bundle.cables;
      bundle.dead += cable.gigabits == 0 ? 1 : 0;
      bundle.gigabits += cable.gigabits;
      if (bundle.first_live < 0 && cable.gigabits > 0) bundle.first_live = up[port];
      for (int* load :
           {&bundle.load, &scene.boxes[lower].load, &scene.boxes[upper].load, &scene.boxes[box_of[device]].load})
        *load = hotter(*load, period.by_cable[up[port]]);
    }
  }
  std::ranges::stable_sort(scene.bundles, std::greater(), [](const auto& bundle) {
    return bundle.load < 0 ? std::numeric_limits<int>::max() : bundle.load;
  });
  return scene;
}

NodeRange nodes_under(const Wiring& wiring, const std::vector<int>& devices) {
  std::vector<char> is_under(wiring.devices.size());
  for (const int device : devices) is_under[device] = 1;
  for (auto row = wiring.rows.rbegin(); row != wiring.rows.rend(); ++row) {
    for (const int device : row->devices) {
      if (std::ranges::any_of(wiring.devices[device].up,
                              [&](int cable) { return is_under[wiring.cables[cable].upper] != 0; }))
        is_under[device] = 1;
    }
  }
  int first = wiring.nodes();
  int last = -1;
  for (const int node : wiring.rows.front().devices) {
    if (is_under[node] == 0) continue;
    first = std::min(first, wiring.devices[node].position);
    last = wiring.devices[node].position;
  }
  return last < 0 ? NodeRange{0, wiring.nodes()} : NodeRange{first, last - first + 1};
}

}  // namespace racktwin::gui
