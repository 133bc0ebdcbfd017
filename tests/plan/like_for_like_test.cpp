#include <fmt/core.h>

#include <cmath>
#include <string>

#include "core/files/file.hpp"
#include "plan/capacity/risk.hpp"
#include "plan/compare/comparison.hpp"
#include "plan/layout/auto_layout.hpp"
#include "plan/make_plan.hpp"
#include "sim/result/summary.hpp"
#include "testing.hpp"

namespace racktwin::testing {
namespace {

constexpr const char* fine_tuning = R"(
cluster: {nodes: 2}
jobs: [{model: gpt3-1.3b, batch: {global: 64}, tokens: 100B}]
plan: {search_layouts: false, choices: {nodes: [2]}}
)";

plan::PlanResult plan_with(const Overrides& overrides, const std::string& yaml = fine_tuning) {
  core::Node document = core::parse_document(yaml, "plan.yaml");
  for (const auto& assignment : overrides) core::assign(document, assignment);
  return plan::make_plan(document, 2, [](int /*done*/, int /*total*/) {});
}

std::string saved_design(const plan::PlanResult& result, int row) {
  return core::content_of(result.files, fmt::format("designs/{}.yaml", row));
}

plan::Design design_with(const std::string& name, Overrides overrides) {
  overrides.emplace_back("plan=null");
  core::Node document = core::parse_document(fine_tuning, "a.yaml");
  for (const auto& assignment : overrides) core::assign(document, assignment);
  document.erase("plan");
  const sim::Scenario scenario = sim::resolve_scenario(document);
  return {name, scenario.resolved, sim::summarise(scenario, sim::run_campaign(scenario, false))};
}

TEST_CASE("a plan's power limit holds for what the hardware can draw, and not for what its job does") {
  const Json design = plan_with({}).summary["front"][0];
  const double between_kw = (at(design, "peak_kw") + at(design, "design_kw")) / 2;
  CHECK(at(design, "design_kw") > 16 * 0.7);
  CHECK(plan_with({fmt::format("plan.limits.power={} kW", between_kw)}).summary["feasible"] == false);
}

TEST_CASE("a plan's choice of GPU keeps the node's other changes, and leaves a quote with its own GPU") {
  const auto result =
      plan_with({"cluster.node={preset: dgx-h100, nics: 2, gpu: {price: 50000 USD}, host: {price: 1 USD}}",
                 "plan.choices={gpu: [h100-sxm-80gb, a100-sxm-80gb]}"});
  const auto quoted = scenario_of(saved_design(result, 1)).cluster.node;
  const auto other = scenario_of(saved_design(result, 2)).cluster.node;
  CHECK(quoted.gpu.price.value() == 50000);
  CHECK(quoted.host.price.value() == 1);
  CHECK(other.nics == 2);
  CHECK(other.gpu.price.value() == 17400);
  CHECK(other.host.price.value() == 40000);
}

TEST_CASE("each of a plan's designs gets the plant that suits its node, and runs again to the same cost") {
  const auto result = plan_with({"plan.choices={gpu: [h100-sxm-80gb, gb200]}", "jobs.0.gpus=8"});
  CHECK(result.summary["within_limits"] == 2);
  for (const Json& design : result.summary["front"]) {
    const Json again = run(saved_design(result, design["row"]));
    CHECK(at(again, "energy.facility_kwh") == near(at(design, "energy_kwh")));
    CHECK(at(again, "energy.design_kw") == near(at(design, "design_kw")));
  }
  const Json first = run(saved_design(result, result.summary["front"][0]["row"]));
  CHECK(result.summary["assumptions"] == first["assumptions"]);
}

TEST_CASE("a plan's known lengths are those on the scenario's own GPU") {
  const auto result =
      plan_with({"jobs=[{duration: 10 h}]", "plan.choices={gpu: [v100, h100-sxm-80gb]}", "plan.minimize=time"});
  CHECK(at(result.summary, "front.0.duration_s") == near(10 * 3600));
  CHECK(at(result.summary, "front.1.duration_s") > 40 * 3600);
}

TEST_CASE("the chance of a deadline is that of all the ways in which faults may fall") {
  // Without a model's error, 100 h of work are on time unless a fault, one in 200 h, sends a node off for a week.
  const Overrides risky{"jobs=[{duration: 100 h, checkpoint: {every: 1 h, write_time: 0 s}}]",
                        "failures={node_mtbf: 400 h, repair: 168 h, spares: 0}", "plan.limits.deadline=110 h"};
  const auto result = plan_with(risky);
  CHECK(std::abs(at(result.summary, "front.0.deadline_chance") - std::exp(-0.5)) <
        0.17);  // Two standard errors of 33 draws.
  CHECK(at(run(saved_design(result, 1)), "duration_s") == near(at(result.summary, "front.0.duration_s")));

  Overrides reseeded = risky;
  reseeded.emplace_back("seed=3");
  CHECK(plan_with(reseeded).summary["front"][0]["deadline_chance"] == result.summary["front"][0]["deadline_chance"]);

  // The same as an expected value: half a delay of 168 h.
  const Json job{{"start_s", 0},
                 {"duration_s", 184},
                 {"expected_faults", {{"delay_s", 84}, {"delay_sd_s", 168 * std::sqrt(0.5)}}}};
  const plan::FinishTime finish({{"jobs", {job}}}, {Seconds(184)});
  CHECK(finish.chance_within(Seconds(110)) == near(std::exp(-0.5), 1e-4));
  CHECK(finish.at_chance(0.9).value() == near(268));
}

TEST_CASE("a fleet that cannot sustain its rate meets no limit on latency") {
  // A pass takes 10 ms whatever is in it, and a request ten passes, so a batch of 4 serves 40 a second.
  const std::string fleet = R"(
cluster: {node: ideal}
jobs:
  - kind: serving
    software: {preset: ideal, step_overhead: 10 ms, serving: {max_batch: 4}}
    model: {layers: 1, hidden: 8, heads: 1, vocab: 8}
    requests: {count: 100, rate: 50/s, input_tokens: 1, output_tokens: 10}
plan: {choices: {nodes: [1, 2]}, limits: {first_token: 60 s}}
)";
  const auto result = plan_with({}, fleet);
  CHECK(result.summary["within_limits"] == 1);
  CHECK(at(run(saved_design(result, 2)), "jobs.0.sustainable_requests_per_s") == near(80, 0.01));
}

TEST_CASE("no verdict ranks unequal work") {
  const Overrides by_steps{"jobs.0.tokens=null", "jobs.0.batch.global=null"};
  const Json plan = plan_with({by_steps[0], by_steps[1], "plan.choices.nodes=[1, 2]"}).summary;
  CHECK(plan["same_work"] == false);
  CHECK_SAYS(plan["verdict"], "none is named the best");

  const auto base = design_with("base", {});
  CHECK_SAYS(plan::compare({base, design_with("short", {"jobs.0.tokens=50B"})}).verdict, "not ranked");
  CHECK_SAYS(plan::compare({base, design_with("small", {"jobs.0.model=gpt3-125m"})}).verdict, "not ranked");
  CHECK_SAYS(plan::compare({base, design_with("half", {"cluster.nodes=1"})}).verdict, "cheapest to buy");

  const auto comparison = plan::compare({base, design_with("hot", {"facility.power_limit=1 kW"})});
  CHECK(comparison.verdict == "base is the only feasible design; hot is not feasible.");
  CHECK_SAYS(core::join(comparison.warnings, "\n"), "hot: even at the lowest cap");
}

TEST_CASE("a plan of growth buys spares, weighs reserved prices, and tells of what it leaves out") {
  const Json plan = plan_with({"pools=[{name: b, cluster: {nodes: 1}}]", "failures.node_mtbf=5000 h"},
                              "{cluster: {nodes: 16}, plan: {growth: {rate: 0%, horizon: 1 year}}}")
                        .summary;
  CHECK(at(plan, "stages.0.buy.spares") > 0);
  CHECK(at(plan, "stages.0.over_its_life.reserve") == near(2.97 * at(plan, "stages.0.over_its_life.gpu_hours")));
  CHECK_SAYS(plan["warnings"].dump(), "pools: has no effect");
  CHECK_SAYS(plan["warnings"].dump(), "failures: only sizes the spares");
}

TEST_CASE("a chosen layout leaves a tenth of the memory free") {
  const auto scenario =
      plan::resolve(core::parse_document("{cluster: {nodes: 1}, jobs: [{model: llama3-8b, parallelism: auto, batch: "
                                         "{global: 32, sequence_length: 8192}}]}",
                                         "a.yaml"));
  const Json job = sim::summarise(scenario, sim::run_campaign(scenario, false))["jobs"][0];
  CHECK(at(job, "peak_memory_bytes") <= 0.9 * at(job, "memory_capacity_bytes"));
  CHECK(at(job, "memory_capacity_bytes") < 79.6 * gibibyte.value());
}

}  // namespace
}  // namespace racktwin::testing
