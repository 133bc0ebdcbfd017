#include "topology/hall/listed_places.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "topology/shapes/host_list.hpp"

namespace racktwin::topology {
namespace {

std::string short_name(const std::string& name) { return core::lower(name.substr(0, name.find('.'))); }

/// Those whose role names GPUs, or else those that compute, or else all that have no role.
std::vector<const ListedDevice*> likely_nodes(const RackTable& table) {
  std::vector<const ListedDevice*> found;
  for (const std::string word : {"gpu", "compute", ""}) {
    for (const ListedDevice& device : table.devices) {
      const std::string role = core::lower(device.role);
      const bool has_word = word.empty() ? role.empty() : core::contains(role, word);
      if (has_word && !core::contains(role, "switch") && !core::contains(role, "leaf")) found.push_back(&device);
    }
    if (!found.empty()) break;
  }
  std::ranges::sort(found, naturally_before, &ListedDevice::name);
  return found;
}

}  // namespace

std::vector<const ListedDevice*> match_devices(const RackTable& table, int nodes, std::vector<Device>& devices) {
  std::map<std::string, const ListedDevice*> by_name;
  for (const ListedDevice& device : table.devices) by_name.emplace(short_name(device.name), &device);

  std::vector<const ListedDevice*> entries(devices.size());
  for (std::size_t device = 0; device < devices.size(); ++device) {
    if (const auto found = by_name.find(short_name(devices[device].name)); found != by_name.end())
      entries[device] = found->second;
  }

  const auto missing = std::count(entries.begin(), entries.begin() + nodes, nullptr);
  if (missing == 0) return entries;
  if (missing < nodes) {
    const Device& first = devices[std::ranges::find(entries, nullptr) - entries.begin()];
    throw core::InputError({table.file},
                           fmt::format("gives no rack for {} of the nodes, such as {}; add them", missing, first.name));
  }

  const auto likely = likely_nodes(table);
  if (core::count_of(likely) != nodes) {
    throw core::InputError({table.file},
                           fmt::format("names none of the {} nodes, such as {}, and has {} GPU or compute servers; set "
                                       "cluster.nodes to that, or name the nodes as the fabric does",
                                       nodes, devices.front().name, likely.size()));
  }
  for (int node = 0; node < nodes; ++node) {
    entries[node] = likely[node];
    devices[node].name = likely[node]->name;
  }
  return entries;
}

}  // namespace racktwin::topology
