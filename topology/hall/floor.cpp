#include "topology/hall/floor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <utility>

#include "core/arithmetic.hpp"

namespace racktwin::topology {
namespace {

constexpr Metres inside_a_rack{1.5};
constexpr std::array stock_lengths{1.5, 2.0, 3.0, 5.0, 7.0, 10.0, 15.0, 20.0, 30.0, 40.0, 50.0, 75.0, 100.0};
constexpr double longer_by = 50;

Metres from_stock(Metres needed) {
  const auto* const found = std::lower_bound(stock_lengths.begin(), stock_lengths.end(), needed.value() - 1e-9);
  return Metres(found != stock_lengths.end() ? *found : std::ceil(needed.value() / longer_by) * longer_by);
}

void add_line(BillLine line, Bill& bill) {
  if (line.count == 0) return;
  bill.power += line.power;
  bill.price += line.price;
  bill.lines.push_back(std::move(line));
}

/// Runs the cables of one network, and orders its parts.
class NetworkOrder {
 public:
  NetworkOrder(const CabledNetwork& network, const HallDesign& hall, Floor& floor)
      : network_(network),
        hall_(hall),
        floor_(floor),
        ends_(hall.media.size(), std::vector<int>(network.tiers.size() + 1)) {}

  /// Returns the number of optical ends.
  int place() {
    const std::vector<Device>& devices = floor_.equipment.devices;
    std::pair<int, int> last_racks{-1, -1};
    Cable cable;
    int* alike = nullptr;
    for (const auto& [lower, upper] : network_.cables) {
      const std::pair racks{devices[lower].rack, devices[upper].rack};
      if (std::exchange(last_racks, racks) != racks) {
        cable = cable_between(floor_.racks[racks.first], floor_.racks[racks.second], network_.rate, hall_);
        alike = &runs_[{cable.medium, cable.length}];
      }
      ++*alike;
      for (const Device* end : {&devices[lower], &devices[upper]}) add_end(*end, cable.medium);
    }

    order_switches();
    order_cables();
    return order_ends();
  }

 private:
  /// A host's end is like its leaf's. So is that of another network's switch.
  [[nodiscard]] const CabledNetwork::Tier& tier_at(int place) const { return network_.tiers[std::max(0, place - 1)]; }
  [[nodiscard]] Watts end_power(int place, int medium) const {
    return hall_.media[medium].power * tier_at(place).model.optic_power / tier_at(place).breakout;
  }

  void add_end(const Device& device, int medium) {
    const bool is_own = device.network >= 0 && &floor_.equipment.networks[device.network] == &network_;
    const int place = is_own ? device.tier + 1 : 0;
    ++ends_[medium][place];
    floor_.racks[device.rack].equipment += end_power(place, medium);
  }

  void order_switches() {
    for (int tier = 0; const auto& [model, breakout, count] : network_.tiers) {
      const std::string role = network_.name == "management" ? "access" : tier_name(tier++);
      add_line({network_.name, fmt::format("{} switches ({})", role, model.name), count, count * model.power,
                count * model.price},
               floor_.bill);
      floor_.bill.embodied += count * model.embodied;
    }
  }

  /// The ends of a copper cable come with it.
  void order_cables() {
    std::map<int, BillLine> by_medium;
    for (const auto& [kind, count] : runs_) {
      const auto [medium, length] = kind;
      const Medium& made_of = hall_.media[medium];
      floor_.cables.push_back({network_.name, made_of.name, length, count});

      BillLine& line = by_medium[medium];
      line.count += count;
      line.price += count * (tier_at(0).model.cable_price +
                             (made_of.is_optical ? hall_.fibre_price * length.value() : Dollars{}));
    }

    for (auto& [medium, line] : by_medium) {
      const Medium& made_of = hall_.media[medium];
      for (int place = 0; !made_of.is_optical && place < core::count_of(ends_[medium]); ++place)
        add_ends(place, medium, line);
      line.network = network_.name;
      line.item = fmt::format("cables of {:g} Gb/s ({})", network_.rate / gigabit_per_second, made_of.name);
      add_line(line, floor_.bill);
    }
  }

  void add_ends(int place, int medium, BillLine& line) {
    const int ends = ends_[medium][place];
    line.power += ends * end_power(place, medium);
    line.price += ends * hall_.media[medium].price * tier_at(place).model.optic_price / tier_at(place).breakout;
    floor_.bill.optics_power += ends * end_power(place, medium);
  }

  int order_ends() {
    int optical = 0;
    for (int medium = 0; medium < core::count_of(hall_.media); ++medium) {
      for (int place = 0; hall_.media[medium].is_optical && place < core::count_of(ends_[medium]); ++place) {
        const int in_a_module =
            place == 0 ? network_.nic_ports : tier_at(place).model.ports_a_module * tier_at(place).breakout;
        BillLine line{network_.name,
                      fmt::format("{} modules for {}, {} x {:g} Gb/s", hall_.media[medium].name,
                                  place == 0 ? "hosts" : tier_name(place - 1) + " switches", in_a_module,
                                  network_.rate / gigabit_per_second),
                      core::divide_up(ends_[medium][place], in_a_module)};
        add_ends(place, medium, line);
        add_line(line, floor_.bill);
        optical += ends_[medium][place];
      }
    }
    return optical;
  }

  const CabledNetwork& network_;
  const HallDesign& hall_;
  Floor& floor_;
  std::vector<std::vector<int>> ends_;  // By medium, and then at the hosts and at each tier.
  std::map<std::pair<int, Metres>, int> runs_;
};

void order_servers(const HallDesign& hall, Floor& floor) {
  for (const auto& [kind, model] :
       {std::pair{DeviceKind::head_node, hall.head_node}, {DeviceKind::fabric_manager, hall.fabric_manager}}) {
    const auto count = static_cast<int>(std::ranges::count(floor.equipment.devices, kind, &Device::kind));
    add_line({"in-band", core::name_of(kind) + "s", count, count * model.power, count * model.price}, floor.bill);
  }
}

}  // namespace

Cable cable_between(const Rack& one, const Rack& other, Bandwidth rate, const HallDesign& hall) {
  const Metres along(std::abs((one.x - other.x).value()));
  const Metres across(std::abs((one.y - other.y).value()));
  const bool is_near = one.row == other.row && along < 1.5 * hall.rack.width;
  const Metres length = from_stock(along + across + (is_near ? inside_a_rack : hall.tray));

  int medium = 0;
  const auto serves = [&](const Medium& each) { return each.up_to >= rate * (1 - 1e-9) && each.reach >= length; };
  while (medium + 1 < core::count_of(hall.media) && !serves(hall.media[medium])) ++medium;
  return {length, medium};
}

Floor lay_out_floor(const Cluster& cluster, const HallDesign& hall, Watts node_power, Equipment equipment) {
  if (hall.media.empty()) throw core::ValueError("`media` is empty; list what cables can be made of, or remove it");

  Floor floor{std::move(equipment)};
  floor.racks = fill_racks(cluster, hall, node_power, floor.equipment);
  for (const CabledNetwork& network : floor.equipment.networks) {
    if (network.cables.empty()) continue;
    const int optics = NetworkOrder(network, hall, floor).place();
    if (&network != floor.equipment.networks.data()) continue;
    floor.bill.cables = core::count_of(network.cables);
    floor.bill.optics = optics;
  }
  order_servers(hall, floor);

  floor.bill.node_racks =
      static_cast<int>(std::ranges::count_if(floor.racks, [](const Rack& rack) { return rack.nodes > 0; }));
  floor.bill.switch_racks = static_cast<int>(
      std::ranges::count_if(floor.racks, [](const Rack& rack) { return rack.nodes + rack.spares == 0; }));
  const Metres row_lengths = core::count_of(floor.racks) * hall.rack.width + (floor.racks.back().row + 1) * hall.aisle;
  floor.area = row_lengths * (hall.rack.depth + hall.aisle);
  return floor;
}

}  // namespace racktwin::topology
