#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/files/file.hpp"
#include "sim/result/hall_summary.hpp"
#include "testing.hpp"

namespace racktwin::testing {
namespace {

Json hall_of(const std::string& yaml, const Overrides& overrides = {}) {
  return sim::summarise_hall(scenario_of(yaml, overrides));
}

double total(const Json& list, const std::string& key, const std::string& where = "", const std::string& value = "") {
  double sum = 0;
  for (const Json& entry : list) sum += where.empty() || entry[where] == value ? entry[key].get<double>() : 0;
  return sum;
}

Overrides random_design(Dice& dice) {
  return {fmt::format("cluster.nodes={}", dice.between(1, 400)),
          fmt::format("cluster.node={}",
                      dice.among({"dgx-h100", "hgx-b200", "gb300-nvl72", "mi355x-platform", "pcie-server"})),
          fmt::format("fabric={{shape: {}, rail_optimized: {}, nic_ports: {}}}",
                      dice.among({"fat-tree", "dragonfly-plus", "rail-only"}), dice.among({true, false}),
                      dice.among({1, 2})),
          fmt::format("facility.redundancy={}", dice.among({"N", "N+1", "2N"})),
          fmt::format("hall.racks_a_row={}", dice.between(4, 30)),
          fmt::format("storage={}", dice.among({"[]", "[lustre]", "[nvme, ceph]"}))};
}

TEST_CASE("in any hall each device has one place, and no rack is past its height or load") {
  for (int seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const sim::Scenario scenario = scenario_of("cluster: {}", random_design(dice));
    const topology::Floor& floor = *scenario.floor;
    INFO(seed);

    std::set<std::pair<int, int>> taken;
    bool overlaps = false;
    for (const topology::Device& device : floor.equipment.devices) {
      for (int unit = 0; unit < device.units; ++unit)
        overlaps = !taken.emplace(device.rack, device.position + unit).second || overlaps;
    }
    CHECK(!overlaps);

    std::set<std::pair<double, double>> corners;
    for (const topology::Rack& rack : floor.racks) corners.emplace(rack.x.value(), rack.y.value());
    CHECK(corners.size() == floor.racks.size());
    CHECK(std::ranges::max(floor.racks, {}, &topology::Rack::units).units <= 48);
    CHECK(std::ranges::max(floor.racks, {}, &topology::Rack::weight).weight <= Kilograms(1600));
  }
}

TEST_CASE("in any hall loads sum up the chain within its capacities, and the bill to the price of a run") {
  for (int seed = 0; seed < 25; ++seed) {
    Dice dice(seed);
    const Overrides design = random_design(dice);
    const Json hall = hall_of("cluster: {}", design);
    const Json result = run("cluster: {}", design);
    INFO(seed);

    const double in_racks = total(hall["racks"], "design_kw");
    CHECK(in_racks == near(at(result, "energy.it_capacity_kw")));
    for (const char* level : {"busway", "ups"})
      CHECK(total(hall["power_chain"], "design_kw", "level", level) == near(in_racks));
    for (const char* level : {"transformer", "generator", "utility"})
      CHECK(total(hall["power_chain"], "design_kw", "level", level) == near(at(result, "energy.design_kw")));
    for (const char* list : {"power_chain", "cooling"})
      CHECK(std::ranges::all_of(hall[list], [](const Json& part) { return part["design_kw"] <= part["capacity_kw"]; }));

    CHECK(total(hall["racks"], "nodes") == at(result, "cluster.nodes"));
    CHECK(total(hall["cables"], "count", "network", "compute") == at(result, "fabric.cables"));
    CHECK(total(hall["bill"], "price") == near(at(result, "cost.capex")));
  }
}

TEST_CASE("a SuperPOD of four units has its 32 racks of nodes and 2,048 cables") {
  const Json hall = hall_of("{cluster: {nodes: 128}, failures: none}");
  CHECK(std::ranges::count_if(hall["racks"], [](const Json& rack) { return rack["nodes"] == 4; }) == 32);
  CHECK(total(hall["cables"], "count", "network", "compute") == 2048);
  CHECK(total(hall["bill"], "count", "item", "fabric managers") == 2);
  CHECK(at(hall, "racks.0.design_kw") < 4 * 10.2);
}

TEST_CASE("a cable's length follows its route, and its medium its length and rate") {
  const topology::HallDesign hall = scenario_of("cluster: {}").hall;
  const auto between = [&](int column, int row, double gigabits) {
    const topology::Rack far{.row = row, .x = column * Metres(0.6), .y = row * Metres(3)};
    const auto [length, medium] = topology::cable_between({}, far, gigabits * gigabit_per_second, hall);
    return fmt::format("{:g} {}", length.value(), hall.media[medium].name);
  };
  CHECK(between(0, 0, 800) == "1.5 copper");
  CHECK(between(1, 0, 400) == "3 copper");
  CHECK(between(1, 0, 800) == "3 active copper");
  CHECK(between(10, 2, 400) == "20 multimode optics");  // 6 + 6 + 4 m.
  CHECK(between(10, 15, 400) == "75 single-mode optics");
}

TEST_CASE("a leaf that serves one rack stands in it, and is reached by copper") {
  const Json hall = hall_of("{cluster: {nodes: 64}, fabric: {rail_optimized: false}}");
  double copper = 0;
  for (const Json& run : hall["cables"])
    copper += run["network"] == "compute" && run["length_m"] == 1.5 ? at(run, "count") : 0;
  CHECK(copper == 512);
}

TEST_CASE("the storage network follows the storage, and not the compute fabric") {
  const auto price_with = [](const Overrides& overrides) {
    const Json bill = run("cluster: {nodes: 576, node: gb300-nvl72}", overrides)["fabric"]["bill"];
    return total(bill, "price", "network", "storage");
  };
  CHECK(price_with({}) == near(price_with({"cluster.node.nic_bandwidth=400 Gb/s"}), 0.1));
  CHECK(price_with({"storage=[{preset: lustre, units: 200}]"}) > 1.5 * price_with({}));
}

TEST_CASE("a rack's feed thins its nodes, and rules out a rack that cannot be parted") {
  CHECK(at(hall_of("{cluster: {nodes: 8}, hall: {rack: {feed: 20 kW}}}"), "racks.0.nodes") == 2);
  CHECK_SAYS(
      hall_of("{cluster: {nodes: 18, node: gb200-nvl72}, hall: {rack: {feed: 60 kW}}}")["infeasible_because"].dump(),
      "past its feed");
}

TEST_CASE("redundancy costs money and losses") {
  double price = 0;
  double energy = 0;
  for (const std::string redundancy : {"N", "n+1", "2N"}) {
    const Json result = run("cluster: {nodes: 64}", {"facility.redundancy=" + redundancy});
    CHECK(at(result, "cost.capex") > std::exchange(price, at(result, "cost.capex")));
    CHECK(at(result, "energy.facility_kwh") > std::exchange(energy, at(result, "energy.facility_kwh")));
  }
}

const std::string liquid_hall = "{cluster: {nodes: 144, node: gb200-nvl72}, failures: none, jobs: [{duration: 10 h}]}";

double hours_without(const std::string& redundancy, const std::vector<std::string>& parts) {
  std::vector<std::string> outages;
  outages.reserve(parts.size());
  for (const std::string& part : parts) outages.push_back(fmt::format("{{part: {}, at: 1 h, duration: 2 h}}", part));
  const Overrides overrides{"facility.redundancy=" + redundancy, "failures.restart=0 s",
                            "facility.outages=[" + core::join(outages, ", ") + "]"};
  return at(run(liquid_hall, overrides), "duration_s") / 3600;
}

TEST_CASE("a part that fails takes down what hangs on it, unless another stands in") {
  // The job loses its first hour, and waits for two.
  CHECK(hours_without("N", {"ups-1"}) == near(13));
  CHECK(hours_without("N+1", {"ups-1"}) == near(10));
  CHECK(hours_without("N+1", {"ups-1", "ups-reserve-1"}) == near(13));
  CHECK(hours_without("N+1", {"busway-1"}) == near(13));
  CHECK(hours_without("2N", {"busway-1-a"}) == near(10));
  CHECK(hours_without("N", {"utility"}) == near(10));
  CHECK(hours_without("N", {"utility", "generator-1"}) == near(13));
  CHECK(hours_without("2N", {"r01-01"}) == near(13));
  CHECK_SAYS(refusal(liquid_hall, {"facility.outages=[{part: ups-9, at: 1 h, duration: 1 h}]"}),
             "the hall has no 'ups-9'");
}

TEST_CASE("a node that is out stops its job until it is back, or a spare stands in") {
  const auto hours_with = [](int spares) {
    return at(run("{cluster: {nodes: 4}, facility: {outages: [{part: node-2, at: 1 h, duration: 2 h}]}, jobs: "
                  "[{duration: 10 h}]}",
                  {"failures={expected: false, restart: 0 s, detection: 0 s}",
                   fmt::format("failures.spares={}", spares)}),
              "duration_s") /
           3600;
  };
  CHECK(hours_with(0) == near(13));
  CHECK(hours_with(1) == near(11));
}

TEST_CASE("the table of failures names the nodes that an outage stops") {
  const Folder folder;
  const std::string file = folder.write("site.yaml",
                                        "{cluster: {nodes: 8}, failures: none, duration: 9 h, facility: {outages: "
                                        "[{part: node-5, at: 1 h, duration: 2 h},"
                                        " {part: r01-01, at: 5 h, duration: 1 h}]}}");
  REQUIRE(shell(fmt::format("racktwin run {} --out {}", file, folder.path("out"))).status == 0);
  CHECK(core::read_text(folder.path("out/failures.csv")) ==
        "time_s,repaired_s,kind,node,job\n3600,10800,plant,5,\n"
        "18000,21600,plant,0,\n18000,21600,plant,1,\n18000,21600,plant,2,\n18000,21600,plant,3,\n");
}

TEST_CASE("a pool's outages leave it on the main site, also when its stored scenario is run again") {
  const Folder folder;
  const std::string file = folder.write(
      "site.yaml",
      "{cluster: {nodes: 1}, facility: {cooling: {pue: 1.5}}, failures: {expected: false, restart: 0 s, spares: 0},"
      " pools: [{name: other, cluster: {nodes: 2}, facility: {outages: [{part: node-1, at: 1 h, duration: 2 h}]}}],"
      " jobs: [{pool: other, gpus: 16, duration: 10 h}]}");
  const Outcome ran = shell(fmt::format("racktwin run --json {} --out {}", file, folder.path("out")));
  CHECK(at(ran.json(), "duration_s") == near(13 * 3600));
  CHECK(at(ran.json(), "pools.1.energy.pue") == near(1.5));
  CHECK(shell("racktwin run --json " + folder.path("out/scenario.yaml")).out == ran.out);
}

TEST_CASE("a loop that loses a coolant unit throttles its racks") {
  CHECK(hours_without("N+1", {"coolant-unit-1-1"}) == near(10));
  CHECK(hours_without("N", {"coolant-unit-1-1"}) > 10.1);
  CHECK(hours_without("N", {"coolant-unit-1-1"}) < 12);
}

TEST_CASE("a rack's load and temperature follow where the job is, and its swing has a price") {
  const sim::Scenario scenario =
      scenario_of("{cluster: {nodes: 8}, jobs: [{model: llama3-8b, gpus: 32, parallelism: {tensor: 4}}]}");
  const sim::Campaign campaign = sim::run_campaign(scenario, false);
  const Json hall = sim::summarise_hall(scenario, &campaign);
  std::vector<Json> racks;
  std::ranges::copy_if(hall["racks"], std::back_inserter(racks), [](const Json& rack) { return rack["nodes"] > 0; });
  CHECK(at(racks[0], "peak_kw") > 2 * at(racks[1], "peak_kw"));
  CHECK(at(racks[0], "gpu_c") > at(racks[1], "gpu_c") + 20);
  CHECK(at(hall, "swing.battery_price") == near(400 * at(hall, "swing.meter_kw")));
  CHECK(at(hall, "swing.floor_cost") > 0);
}

TEST_CASE("a site's own rack table places its nodes, and the exported elevations read back") {
  const Folder folder;
  const std::string table = folder.write(
      "devices.csv",
      "Devices\nName;Status;Location;Rack;Role;Position (U)\ngpu10;Active;Row B;B1;GPU server;1,0\n"
      "gpu2;Active;Row A;A1;GPU server;9,0\ngpu1;Active;Row A;A1;GPU server;1,0\npdu1;Active;Row A;A1;PDU;\n");
  const Json hall = hall_of("{cluster: {nodes: 3}, failures: none}", {"hall.rack_table=" + table});
  CHECK(hall["racks"][0]["name"] == "A1");
  CHECK(hall["racks"][0]["nodes"] == 2);
  CHECK(hall["racks"][1]["row"] == 2);
  CHECK_SAYS(refusal("cluster: {nodes: 4}", {"hall.rack_table=" + table}), "has 3 GPU or compute servers");

  const std::string scenario = folder.write("s.yaml", "cluster: {nodes: 64}");
  const Json written = shell(fmt::format("racktwin hall --json {} --out {}", scenario, folder.path("out"))).json();
  const Json read = hall_of("cluster: {nodes: 64}", {"hall.rack_table=" + folder.path("out/elevations.csv")});
  CHECK(read["cables"] == written["cables"]);
  CHECK(std::ranges::count(core::read_text(folder.path("out/cables.csv")), '\n') ==
        1 + total(written["cables"], "count"));
}

}  // namespace
}  // namespace racktwin::testing
