#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "core/outputs/markup.hpp"
#include "core/spoken.hpp"
#include "core/tables/table.hpp"
#include "sim/result/hall_summary.hpp"

namespace racktwin::sim {
namespace {

using core::Json;

std::string elevations_csv(const Scenario& pool) {
  const topology::Floor& floor = *pool.floor;
  std::vector<const topology::Device*> devices;
  devices.reserve(floor.equipment.devices.size());
  for (const topology::Device& device : floor.equipment.devices) devices.push_back(&device);
  std::ranges::stable_sort(devices, {}, [](const topology::Device* device) {
    return std::pair{device->rack, device->position};
  });

  std::string table = "name,rack,row,position,units,kind\n";
  for (const topology::Device* device : devices) {
    const topology::Rack& rack = floor.racks[device->rack];
    table += core::csv_line({device->name, rack.name, std::to_string(rack.row + 1), std::to_string(device->position),
                             std::to_string(device->units), core::name_of(device->kind)});
  }
  return table;
}

std::string cables_csv(const Scenario& pool) {
  const topology::Floor& floor = *pool.floor;
  std::string table = "network,from,from_rack,to,to_rack,gbit_per_s,medium,length_m\n";
  for (const topology::CabledNetwork& network : floor.equipment.networks) {
    const std::string rate = fmt::format("{:g}", network.rate / gigabit_per_second);
    for (const auto& [lower, upper] : network.cables) {
      const topology::Device& from = floor.equipment.devices[lower];
      const topology::Device& to = floor.equipment.devices[upper];
      const auto [length, medium] =
          topology::cable_between(floor.racks[from.rack], floor.racks[to.rack], network.rate, pool.hall);
      table += core::csv_line({network.name, from.name, floor.racks[from.rack].name, to.name, floor.racks[to.rack].name,
                               rate, pool.hall.media[medium].name, fmt::format("{:g}", length.value())});
    }
  }
  return table;
}

}  // namespace

std::string floor_plan_svg(const Json& summary, const std::string& pool) {
  constexpr double pixels_a_metre = 30;
  constexpr double legend_height = 28;
  constexpr double least_width = 460;
  static const std::map<std::string, const char*> colours{
      {"compute", "#0072b2"}, {"network", "#e69f00"}, {"storage", "#009e73"}, {"service", "#cc79a7"}};

  Json racks = Json::array();
  std::map<std::string, double> densest;
  double right = 0;
  double bottom = 0;
  for (const Json& rack : summary.at("racks")) {
    if (rack["pool"] != pool) continue;
    racks.push_back(rack);
    densest[rack["kind"]] = std::max<double>({densest[rack["kind"]], rack["design_kw"], 1e-9});
    right = std::max<double>(right, rack["x_m"]);
    bottom = std::max<double>(bottom, rack["y_m"]);
  }

  const double width = pixels_a_metre * summary["rack"]["width_m"].get<double>();
  const double depth = pixels_a_metre * summary["rack"]["depth_m"].get<double>();
  const double across = std::max(least_width, pixels_a_metre * right + width);
  const double zoom = across / least_width;
  const double top = legend_height * zoom;

  core::Html drawing;
  for (const Json& rack : racks) {
    const double shade = 0.35 + 0.65 * rack["design_kw"].get<double>() / densest[rack["kind"]];
    const std::string tip = fmt::format("{}: {}, {}", rack["name"].get<std::string>(), rack["kind"].get<std::string>(),
                                        core::spoken(rack["design_kw"].get<double>() * kilowatt));
    drawing += core::tag(
        fmt::format(
            "rect x='{:.0f}' y='{:.0f}' width='{:.0f}' height='{:.0f}' fill='{}' fill-opacity='{:.2f}' stroke='white'",
            pixels_a_metre * rack["x_m"].get<double>(), top + pixels_a_metre * rack["y_m"].get<double>(), width, depth,
            colours.at(rack["kind"]), shade),
        core::tag("title", tip));
  }

  core::Html legend;
  double left = 0;
  for (const auto& [kind, most] : densest) {
    legend += core::tag(fmt::format("rect x='{}' y='4' width='11' height='11' fill='{}'", left, colours.at(kind)), "") +
              core::tag(fmt::format("text x='{}' y='14'", left + 15), kind);
    left += 80;
  }
  const double bar = std::ceil(zoom * 2);
  legend +=
      core::tag(fmt::format("rect x='{}' y='9' width='{:.1f}' height='2'", left, bar * pixels_a_metre / zoom), "") +
      core::tag(fmt::format("text x='{:.1f}' y='14'", left + bar * pixels_a_metre / zoom + 5),
                fmt::format("{:g} m", bar));
  drawing +=
      core::tag(fmt::format("g transform='scale({:.3f})' font-family='sans-serif' font-size='12'", zoom), legend);
  return core::tag(fmt::format("svg xmlns='http://www.w3.org/2000/svg' role='img' viewBox='0 0 {:.0f} {:.0f}'", across,
                               top + pixels_a_metre * bottom + depth),
                   drawing)
      .markup;
}

core::Files hall_files(const Scenario& scenario, const Json& summary) {
  Json parts = summary.at("power_chain");
  parts.insert(parts.end(), summary.at("cooling").begin(), summary.at("cooling").end());
  core::Files files{{"hall.json", core::to_text(summary)},
                    {"bill.csv", core::csv_of(summary.at("bill"))},
                    {"racks.csv", core::csv_of(summary.at("racks"))},
                    {"power.csv", core::csv_of(parts)}};

  for (int index = 0; index < scenario.pool_count(); ++index) {
    const Scenario& pool = scenario.pool(index);
    const std::string folder = index > 0 ? fmt::format("pools/{}/", index) : "";
    files.emplace_back(folder + "elevations.csv", elevations_csv(pool));
    files.emplace_back(folder + "cables.csv", cables_csv(pool));
    files.emplace_back(folder + "floor.svg", floor_plan_svg(summary, pool.written_cluster.name));
  }
  return files;
}

}  // namespace racktwin::sim
