#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/files/file.hpp"
#include "plan/capacity/demand.hpp"
#include "plan/capacity/risk.hpp"
#include "plan/compare/comparison.hpp"
#include "plan/layout/auto_layout.hpp"
#include "plan/make_plan.hpp"
#include "sim/result/summary.hpp"
#include "testing.hpp"

namespace racktwin::testing {
namespace {

constexpr const char* small_plan = R"(
cluster: {nodes: 1}
jobs: [{model: gpt3-1.3b, parallelism: auto, batch: {global: 16}, tokens: 20B}]
plan:
  choices:
    gpu: [a100-sxm-80gb, h100-sxm-80gb]
    nodes: [1, 2]
    cap: [none, 300 W]
    cooling: [air-chiller, direct-liquid]
    site: [{name: x, weather: phoenix, carbon: 500 g/kWh, price: 0.05 USD/kWh}, {name: y, weather: lulea, carbon: 20 g/kWh, price: 0.3 USD/kWh}]
)";

plan::PlanResult planned(const std::string& yaml, const Overrides& overrides = {}) {
  core::Node document = core::parse_document(yaml, "plan.yaml");
  for (const auto& assignment : overrides) core::assign(document, assignment);
  return plan::make_plan(document, 2, [](int /*done*/, int /*total*/) {});
}

/// Cost, time, energy, carbon and design power of each design of `small_plan`, each run by itself.
std::vector<std::array<double, 5>> every_design() {
  std::vector<std::array<double, 5>> designs;
  for (int bits = 0; bits < 32; ++bits) {
    core::Node document = core::parse_document(small_plan, "plan.yaml");
    document.erase("plan");
    core::assign(document, fmt::format("cluster={{node: {}, nodes: {}, power_cap: {}}}",
                                       bits & 16 ? "h100-sxm-80gb" : "a100-sxm-80gb", bits & 8 ? 2 : 1,
                                       bits & 4 ? "300 W" : "null"));
    core::assign(document, fmt::format("facility={{cooling: {}, {}}}", bits & 2 ? "direct-liquid" : "air-chiller",
                                       bits & 1 ? "weather: lulea, grid: {carbon: 20 g/kWh, price: 0.3 USD/kWh}"
                                                : "weather: phoenix, grid: {carbon: 500 g/kWh, price: 0.05 USD/kWh}"));
    const sim::Scenario scenario = plan::resolve(document);
    const Json result = sim::summarise(scenario, sim::run_campaign(scenario, false));
    designs.push_back({at(result, "cost.capex") + at(result, "cost.total") - at(result, "cost.breakdown.capital"),
                       at(result, "duration_s"), at(result, "energy.facility_kwh"),
                       at(result, "carbon.operational_kg") + at(result, "carbon.embodied_kg"),
                       at(result, "energy.design_kw")});
  }
  return designs;
}

TEST_CASE("a plan's front, binding limit and remedy are those of brute force") {
  const auto designs = every_design();
  const double deadline = designs[0][1] * 0.9;
  const auto keeps = [&](const auto& design) { return design[1] <= deadline && design[4] <= 15; };
  std::set<int> front;
  for (int row = 1; const auto& design : designs) {
    const auto beats = [&](const auto& other) {
      return keeps(other) && other != design &&
             std::equal(other.begin(), other.begin() + 4, design.begin(),
                        [](double left, double right) { return left <= right * (1 + 1e-8); });
    };
    if (keeps(design) && std::ranges::none_of(designs, beats)) front.insert(row);
    ++row;
  }
  const auto [summary, files] =
      planned(small_plan, {fmt::format("plan.limits={{deadline: {} s, power: 15 kW}}", deadline)});
  std::set<int> found;
  for (const Json& design : summary["front"]) found.insert(design["row"].get<int>());
  REQUIRE(front.size() > 2);
  CHECK(found == front);
  CHECK(summary["binding"][0]["relax"][0]["limit"] == "deadline");
  CHECK(at(summary, "binding.0.design.cost") == near(std::ranges::min(designs)[0]));
  const Json rerun = run(core::content_of(files, summary["front"][0]["scenario"]));
  CHECK(at(rerun, "duration_s") == near(at(summary, "front.0.duration_s")));
  CHECK(at(rerun, "energy.facility_kwh") == near(at(summary, "front.0.energy_kwh")));

  const Folder folder;
  const Outcome impossible = shell(fmt::format("racktwin plan {} --set plan.limits.deadline=1min --json --out {}",
                                               folder.write("plan.yaml", small_plan), folder.path("out")));
  CHECK(impossible.status == 3);
  CHECK(at(impossible.json(), "remedies.0.relax.0.to") ==
        near(std::ranges::min(designs, {}, [](const auto& design) { return design[1]; })[1]));
  CHECK_SAYS(core::read_text(folder.path("out/report.html")), "Relax deadline from 60 s to");
}

TEST_CASE("each limit and objective of a plan steers its choice") {
  const std::string simple =
      "{cluster: {nodes: 1}, jobs: [{model: gpt3-1.3b, tokens: 1B}], plan: {search_layouts: false, choices: {nodes: "
      "[1, 8]}}}";
  const auto best = [&](const Overrides& overrides) { return at(planned(simple, overrides).summary, "front.0.row"); };
  const Json small = planned(simple).summary["front"][0];
  CHECK(small["row"] == 1);
  CHECK(best({"plan.minimize=time"}) == 2);
  for (const auto& limit :
       {fmt::format("budget={} USD", 1.01 * at(small, "cost")), fmt::format("racks={}", at(small, "racks")),
        fmt::format("carbon={} kg", 1.001 * at(small, "carbon_kg"))})
    CHECK(best({"plan.minimize=time", "plan.limits." + limit}) == 1);
  const std::string deadline = fmt::format("plan.limits.deadline={} s", 1.01 * at(small, "duration_s"));
  CHECK(best({deadline}) == 1);
  CHECK(best({deadline, "plan.limits.chance=90%"}) == 2);
  CHECK(at(planned(simple, {"plan.cost=share"}).summary, "front.0.cost") < at(small, "cost") / 100);
  CHECK_SAYS(complaint([&] { best({"plan.limits.first_token=1 s"}); }), "no job has this figure");
}

TEST_CASE("a plan sizes a cluster for a log's waits, and a fleet for a latency") {
  // Twenty jobs of a node and an hour, all at once: on n nodes the last waits 20/n - 1 hours.
  const Folder folder;
  std::string log = "submit,duration,gpus\n";
  for (int job = 0; job < 20; ++job) log += "0,3600,8\n";
  const auto sized = planned("{cluster: {}, plan: {choices: {nodes: [2, 4, 5, 10, 20]}, limits: {wait: 3 h}}}",
                             {"scheduler.job_log=" + folder.write("log.csv", log)});
  CHECK(sized.summary["front"][0]["choices"]["cluster.nodes"] == "5");
  const std::string fleet =
      "{cluster: {node: {gpus: 1}}, jobs: [{kind: serving, model: llama3-8b, requests: {count: 400, rate: 40/s, "
      "input_tokens: 2000, output_tokens: 20}}]}";
  int least = 1;
  while (at(run(fleet, {fmt::format("cluster.nodes={}", least)}), "jobs.0.first_token_s.p99") > 0.5) ++least;
  CHECK(least > 1);
  CHECK(planned(fleet, {"plan={choices: {nodes: 1..8}, limits: {first_token: 0.5 s}}"}).summary["front"][0]["row"] ==
        least);
}

TEST_CASE("a plan is not won by dropping work, and passes on what its best design's run warns of") {
  const Folder folder;
  const Json sized =
      planned("{cluster: {}, plan: {choices: {nodes: [1, 2, 4]}, limits: {wait: 3 h}}}",
              {"scheduler.job_log=" + folder.write("log.csv", "submit,duration,gpus\n0,3600,8\n0,3600,16\n")})
          .summary;
  CHECK(sized["front"][0]["choices"]["cluster.nodes"] == "2");
  CHECK_SAYS(sized["reasons"].dump(), "cannot run 1 job of the log");
  const std::string reasons = planned(
                                  "{cluster: {}, fabric: {queue_pairs: 2}, jobs: [{model: gpt3-125m, steps: 10}], "
                                  "plan: {search_layouts: false, choices: {nodes: [1, 2]}}}")
                                  .summary["reasons"]
                                  .dump();
  CHECK_SAYS(reasons, "compare like with like");
  CHECK_SAYS(reasons, "queue_pairs");
}

TEST_CASE("the ends of the error band are met one time in twenty and nineteen in twenty") {
  const plan::ErrorBand band{0.8, 1.4};
  CHECK(band.chance_within(0.8) == near(0.05));
  CHECK(band.chance_within(1) == near(0.5));
  CHECK(band.chance_within(1.4) == near(0.95));
  CHECK(band.chance_within(band.factor_at(0.7)) == near(0.7));
}

TEST_CASE("growth buys ahead of the demand, and no stage moves a cable") {
  const auto [summary, files] = planned(
      "{cluster: {nodes: 10}, plan: {growth: {gpus: 160, rate: 100%, horizon: 4 years, utilization: 1, most_nodes: "
      "300}}}");
  std::multiset<std::string> laid;
  for (std::size_t stage = 0; const int nodes : {40, 80, 160, 300}) {
    CHECK(summary["stages"][stage]["nodes"] == nodes);
    const sim::Scenario scenario = scenario_of(core::content_of(files, summary["stages"][stage]["scenario"]));
    const auto& wiring = scenario.cluster.fabric->wiring();
    std::multiset<std::string> cables;
    for (const auto& trunk : wiring.trunks)
      cables.insert(wiring.switches[trunk.lower].name + " " + wiring.switches[trunk.upper].name);
    for (const auto& host : wiring.hosts) {
      for (const auto& adapter : host.adapters) cables.insert(host.name + " " + wiring.switches[adapter.leaf].name);
    }
    CHECK(std::ranges::includes(cables, laid));
    CHECK(summary["stages"][stage++]["buy"]["cables"] == cables.size() - laid.size());
    CHECK(scenario.cluster.fabric->bisection(nodes) >= nodes * 4 * scenario.cluster.link_rate() * 0.999);
    laid = cables;
  }
  // The first 320 GPUs serve 160 x 2^t for a year, and are then full for four.
  CHECK(at(summary, "stages.0.over_its_life.gpu_hours") == near((160 / std::log(2) + 4 * 320) * 8760, 1e-4));
  CHECK_SAYS(summary["reasons"][1], "160 busy GPUs find no room");
  const std::string small = "{cluster: {nodes: 2}, plan: {growth: {rate: 0%}}}";
  CHECK(planned(small, {"facility.power_limit=1 kW"}).summary["feasible"] == false);
  CHECK_SAYS(complaint([&] { planned(small, {"plan.growth.trend=linear"}); }), "goes with a history");
}

TEST_CASE("a trend is recovered from a usage history") {
  const Folder folder;
  const auto fitted = [&](const std::function<double(double)>& usage) {
    std::string table = "Usage\n\nDate;GPUs\n";
    for (int week = -80; week <= 0; ++week)
      table +=
          fmt::format("{};{:.4f}\n", core::to_iso(50 * year + 7 * week * day).substr(0, 10), usage(7 * week / 365.0));
    return plan::forecast_of({.history = {folder.write("usage.csv", table)}});
  };
  CHECK(fitted([](double years) { return 500 * std::pow(1.6, years); }).at(2 * year) == near(500 * 1.6 * 1.6, 1e-5));
  CHECK(fitted([](double years) { return 500 + 200 * years; }).at(2 * year) == near(900, 1e-5));
}

TEST_CASE("a comparison gives a step time for training and none for serving") {
  const auto has_step_time = [](const std::string& job) {
    const std::string yaml = "{cluster: {}, jobs: [{model: llama3-8b, " + job + "}]}";
    const auto figures = plan::compare({plan::Design{"a", scenario_of(yaml).resolved, run(yaml)}}).figures;
    return std::ranges::any_of(figures, [](const auto& each) { return each.figure.label == "Step time"; });
  };
  CHECK(has_step_time("steps: 1"));
  CHECK_FALSE(has_step_time("kind: serving, requests: {count: 4, input_tokens: 10, output_tokens: 10}"));
}

TEST_CASE("a comparison names the inputs that were changed, and not those that follow from a preset") {
  const auto design = [](const Overrides& overrides) {
    const std::string yaml = "{name: a, cluster: {nodes: 2}, facility: {cooling: {pue: 1.2}}, jobs: [{duration: 1 h}]}";
    return plan::Design{"a", scenario_of(yaml, overrides).resolved, run(yaml, overrides)};
  };
  const auto by_pue = plan::compare({design({}), design({"facility.cooling.pue=1.5"})});
  REQUIRE(by_pue.inputs.size() == 1);
  CHECK(by_pue.inputs[0].key == "facility.cooling.pue");
  CHECK(std::ranges::find(by_pue.figures, "Energy", [](const auto& each) { return each.figure.label; })
            ->changes[1]
            .value() == near(0.25));
  CHECK(by_pue.verdict == "a is the cheapest for this run and cleanest.");
  const std::string clean = "facility.grid.carbon=0 g/kWh";
  CHECK(plan::compare({design({clean}), design({clean, "facility.cooling.pue=1.5"})}).verdict ==
        "a is the cheapest for this run.");
  core::Names keys;
  for (const auto& input : plan::compare({design({}), design({"cluster.node={preset: dgx-a100, nics: 4}"})}).inputs)
    keys.push_back(input.key);
  CHECK(keys == core::Names{"cluster.node", "cluster.node.gpu", "cluster.node.nics", "fabric.switch",
                            "fabric.switch.port_bandwidth"});
}

}  // namespace
}  // namespace racktwin::testing
