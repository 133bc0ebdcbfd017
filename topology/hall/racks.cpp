#include "topology/hall/racks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "topology/hall/listed_places.hpp"
#include "topology/shapes/host_list.hpp"

namespace racktwin::topology {
namespace {

using core::count_of;

/// Of a rack of switches or servers. The rest holds patch panels and cable management.
constexpr double usable_height = 0.75;

RackKind rack_kind_of(const Device& device) {
  switch (device.kind) {
    case DeviceKind::node:
    case DeviceKind::spare:
      return RackKind::compute;
    case DeviceKind::network_switch:
      return RackKind::network;
    case DeviceKind::storage:
      return RackKind::storage;
    default:
      return RackKind::service;
  }
}

class Installer {
 public:
  Installer(const Cluster& cluster, const HallDesign& hall, Watts node_power, Equipment& equipment)
      : cluster_(cluster), hall_(hall), node_power_(node_power), equipment_(equipment), devices_(equipment.devices) {}

  [[nodiscard]] std::vector<Rack> install() && {
    if (!hall_.rack_table.absolute.empty()) follow(read_rack_table(hall_.rack_table.absolute));
    listed_racks_ = count_of(racks_);
    place_nodes();
    if (listed_racks_ == 0) place_top_of_rack_switches();
    place_the_rest();
    return set_out();
  }

 private:
  struct Filling {
    Rack rack;
    std::string listed_row;
    Watts most_power;
    double anchors = 0;
    int devices = 0;
  };

  int open(RackKind kind) {
    racks_.push_back({{.kind = kind}});
    return count_of(racks_) - 1;
  }

  void put(Device& device, int rack, std::optional<int> position = {}) {
    Filling& filling = racks_[rack];
    const bool is_node = rack_kind_of(device) == RackKind::compute;
    device.rack = rack;
    device.position = position.value_or(filling.rack.units + 1);
    filling.rack.nodes += device.kind == DeviceKind::node ? 1 : 0;
    filling.rack.spares += device.kind == DeviceKind::spare ? 1 : 0;
    filling.rack.units += device.units;
    filling.rack.weight += device.weight;
    filling.rack.equipment += device.power;
    filling.most_power += is_node ? node_power_ : device.power + device.most_optics;
    filling.anchors += device.anchor;
    ++filling.devices;
  }

  [[nodiscard]] bool has_room(int rack, const Device& device) const {
    const Filling& filling = racks_[rack];
    const RackModel& model = hall_.rack;
    const bool holds_nodes = filling.rack.kind == RackKind::compute;
    const Watts feed = model.feed.value_or(Watts(HUGE_VAL));
    return filling.rack.units + device.units <= model.units * (holds_nodes ? 1 : usable_height) &&
           filling.rack.weight + device.weight <= model.load &&
           filling.most_power + device.power + device.most_optics <=
               (holds_nodes ? feed : std::min(feed, model.air_limit));
  }

  void follow(const RackTable& table) {
    const auto entries = match_devices(table, cluster_.nodes, devices_);
    std::map<std::pair<std::string, std::string>, int> known;
    for (std::size_t index = 0; index < devices_.size(); ++index) {
      const ListedDevice* entry = entries[index];
      if (entry == nullptr) continue;

      const auto [found, is_new] = known.try_emplace({core::lower(entry->row), core::lower(entry->rack)});
      if (is_new) {
        found->second = open(rack_kind_of(devices_[index]));
        racks_.back().rack.name = entry->rack;
        racks_.back().listed_row = core::lower(entry->row);
      }
      put(devices_[index], found->second, entry->position);
    }
  }

  void place_nodes() {
    for (const DeviceKind kind : {DeviceKind::node, DeviceKind::spare}) {
      int placed = 0;
      for (Device& device : devices_) {
        if (device.kind != kind || device.rack >= 0) continue;
        const int in_a_rack = kind == DeviceKind::node ? cluster_.rack_nodes() : cluster_.node.per_rack;
        put(device, placed++ % in_a_rack == 0 ? open(RackKind::compute) : count_of(racks_) - 1);
      }
    }
  }

  /// A leaf whose hosts are all in one rack joins them there.
  void place_top_of_rack_switches() {
    constexpr int unseen = -2;
    constexpr int several = -1;
    std::vector<int> rack_below(devices_.size(), unseen);
    for (const CabledNetwork& network : equipment_.networks) {
      for (const auto& [lower, upper] : network.cables) {
        if (devices_[upper].tier != 0 || devices_[lower].tier >= 0) continue;
        int& below = rack_below[upper];
        below = below == unseen || below == devices_[lower].rack ? devices_[lower].rack : several;
      }
    }
    for (std::size_t device = 0; device < devices_.size(); ++device) {
      if (rack_below[device] >= 0 && has_room(rack_below[device], devices_[device]))
        put(devices_[device], rack_below[device]);
    }
  }

  /// A few servers join the switches, and many get racks of their own. A rack holds the switches of about one row, so
  /// that the nodes' cables stay short.
  void place_the_rest() {
    std::vector<int> waiting = core::sequence(count_of(devices_));
    std::erase_if(waiting, [&](int device) { return devices_[device].rack >= 0; });
    std::ranges::stable_sort(waiting, {}, [&](int device) { return devices_[device].anchor; });

    const double row_nodes = 1.0 * hall_.racks_a_row * cluster_.rack_nodes();
    const bool shares_racks = cluster_.nodes <= row_nodes;
    std::map<RackKind, std::pair<int, double>> in_hand;  // With the anchor of its first device.
    for (const int index : waiting) {
      Device& device = devices_[index];
      const RackKind kind = rack_kind_of(device);
      const auto [last, is_first] = in_hand.try_emplace(shares_racks ? RackKind::network : kind);
      auto& [rack, first_anchor] = last->second;
      if (is_first || !has_room(rack, device) || device.anchor - first_anchor > row_nodes)
        std::tie(rack, first_anchor) = std::pair{open(kind), device.anchor};
      put(device, rack);
    }
  }

  /// Listed racks keep the order of their rows and names, and come first.
  [[nodiscard]] std::vector<int> order_on_the_floor() const {
    std::vector<int> order = core::sequence(count_of(racks_));
    std::sort(order.begin(), order.begin() + listed_racks_, [&](int left, int right) {
      const Filling& one = racks_[left];
      const Filling& other = racks_[right];
      return one.listed_row != other.listed_row ? naturally_before(one.listed_row, other.listed_row)
                                                : naturally_before(one.rack.name, other.rack.name);
    });
    std::stable_sort(order.begin() + listed_racks_, order.end(), [&](int left, int right) {
      return racks_[left].anchors / racks_[left].devices < racks_[right].anchors / racks_[right].devices;
    });
    return order;
  }

  [[nodiscard]] std::vector<Rack> set_out() {
    const RackModel& model = hall_.rack;
    const Metres hall_width = hall_.racks_a_row * model.width + hall_.aisle;
    std::vector<Rack> placed;
    std::vector<int> renumbered(racks_.size());
    int row = 0;
    int slot = 0;
    const std::string* last_row = nullptr;
    for (const int index : order_on_the_floor()) {
      Filling& filling = racks_[index];
      if (slot == hall_.racks_a_row || (last_row != nullptr && *last_row != filling.listed_row)) {
        ++row;
        slot = 0;
      }
      last_row = &filling.listed_row;

      Rack& rack = filling.rack;
      const bool runs_back = listed_racks_ == 0 && row % 2 == 1;
      const int column = runs_back ? hall_.racks_a_row - 1 - slot : slot;
      rack.row = row;
      rack.hall = row / hall_.rows_a_hall;
      rack.x = rack.hall * hall_width + column * model.width;
      const int in_hall = row % hall_.rows_a_hall;
      rack.y = (rack.hall % 2 == 0 ? in_hall : hall_.rows_a_hall - 1 - in_hall) * (model.depth + hall_.aisle);
      if (rack.name.empty())
        rack.name = fmt::format("{}r{:02}-{:02}", listed_racks_ > 0 ? "new-" : "", row + 1, column + 1);

      ++slot;
      renumbered[index] = count_of(placed);
      placed.push_back(std::move(rack));
    }

    for (Device& device : devices_) device.rack = renumbered[device.rack];
    return placed;
  }

  const Cluster& cluster_;
  const HallDesign& hall_;
  Watts node_power_;
  const Equipment& equipment_;
  std::vector<Device>& devices_;
  std::vector<Filling> racks_;
  int listed_racks_ = 0;
};

}  // namespace

int nodes_that_fit(const Node& node, const RackModel& rack, Watts node_power) {
  double most = node.per_rack;
  if (node.rack_units > 0) most = std::min({most, 1.0 * rack.units / node.rack_units, rack.load / node.weight});
  if (rack.feed) most = std::min(most, *rack.feed / node_power);
  return static_cast<int>(most + 1e-9);
}

std::vector<Rack> fill_racks(const Cluster& cluster, const HallDesign& hall, Watts node_power, Equipment& equipment) {
  return Installer(cluster, hall, node_power, equipment).install();
}

}  // namespace racktwin::topology
