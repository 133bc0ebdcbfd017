#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/statistics.hpp"
#include "plan/layout/auto_layout.hpp"
#include "plan/layout/launch_flags.hpp"
#include "plan/layout/step_floor.hpp"
#include "sim/scenario/job_step.hpp"
#include "testing.hpp"
#include "workloads/launch/translate.hpp"
#include "workloads/training/memory.hpp"

namespace racktwin::testing {
namespace {

/// Small enough to simulate every layout, with so little memory that many do not fit.
plan::OpenScenario small_search(Dice& dice) {
  const std::string text = fmt::format(
      "{{seed: {}, cluster: {{nodes: {}, node: {{preset: dgx-a100, gpus: {}, nics: {}, gpu: {{memory: {} GiB}}}}}}, "
      "fabric: {{routing: {}}},"
      " jobs: [{{model: {{layers: {}, hidden: 2048, heads: 16, vocab: 32000{}}}, software: {}, attention: {}, "
      "parallelism: {{schedule: {}}},"
      " batch: {{global: 8, sequence_length: 2048}}}}]}}",
      dice.between(0, 99), dice.among({1, 2}), dice.among({2, 4}), dice.among({1, 2}), dice.between(9, 16),
      dice.among({"adaptive", "ecmp"}), dice.among({4, 6}), dice.among({"", "", ", experts: 2, top_k: 1"}),
      dice.among({"megatron", "nemo", "torchtitan", "deepspeed"}), dice.among({"flash", "standard"}),
      dice.among({"1f1b", "1f1b", "gpipe", "zero-bubble"}));
  INFO(text);
  return plan::open_layouts(core::parse_document(text, "run.yaml"), true);
}

TEST_CASE("no floor exceeds the simulated step, and the search ranks as brute force does") {
  int pruned = 0;
  for (int seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const sim::Scenario scenario = small_search(dice).scenario;
    sim::Job job = scenario.jobs[0];
    const auto gpus = core::sequence(*job.gpus);
    plan::StepFloor floor(scenario, gpus);
    std::map<plan::Layout, double> fitting;
    for (const plan::Layout& layout : plan::layouts_of(job.training(), {}, scenario.cluster.node.gpus)) {
      plan::adopt(layout, job.training());
      const Seconds step = sim::simulate_alone(scenario, job).time;
      const Bytes memory = workloads::peak(workloads::memory_by_stage(job.training()));
      INFO(plan::describe(layout));
      REQUIRE(floor.by_stage(job.training()) <= floor.by_streams(job.training()));
      REQUIRE(floor.by_streams(job.training()) <= step);
      REQUIRE(floor.by_path(job.training()) <= step);
      REQUIRE(floor.by_sketch(job.training()) <= step);
      REQUIRE(floor.memory(job.training()) <= memory);
      plan::Layout plainer = layout;
      plainer.zero = 1;
      if (memory <= 0.9 * scenario.cluster.node.gpu.memory &&
          !(layout.zero == 2 && layout.pipeline > 1 && fitting.contains(plainer)))
        fitting[layout] = step.value();
    }
    std::multiset<double> times;
    for (const auto& [layout, time] : fitting) times.insert(time);
    const auto ranking = plan::search_layouts(scenario, scenario.jobs[0], {}, 5);
    REQUIRE(ranking.layouts.size() == std::min<std::size_t>(5, times.size()));
    for (auto expected = times.begin(); const auto& found : ranking.layouts) {
      CHECK(found.step->time.value() == near(*expected++, 1e-7));
      CHECK(found.step->time.value() == near(fitting.at(found.layout), 1e-7));
    }
    pruned += static_cast<int>(times.size()) - ranking.simulated;
  }
  CHECK(pruned > 0);
}

TEST_CASE("the quick floor is under the closer one in any rank order, whatever was asked before") {
  for (const std::string order : {"[]", "[tensor, pipeline]", "[context, pipeline]", "[pipeline]"}) {
    const std::string text = fmt::format(
        "{{cluster: {{nodes: 2, node: {{preset: dgx-a100, gpu: {{slow_spread: 0.2}}}}}}, jobs: [{{model: llama3-8b, "
        "parallelism: {{order: {}}}, batch: {{global: 32}}}}]}}",
        order);
    const sim::Scenario scenario = plan::open_layouts(core::parse_document(text, "run.yaml"), true).scenario;
    workloads::Training training = scenario.jobs[0].training();
    const auto gpus = core::sequence(training.gpus);
    plan::StepFloor floor(scenario, gpus);
    for (const plan::Layout& layout : plan::layouts_of(training, {}, scenario.cluster.node.gpus)) {
      plan::adopt(layout, training);
      INFO(order << ", " << plan::describe(layout));
      REQUIRE(floor.by_stage(training) <= floor.by_path(training) * (1 + 1e-9));
      REQUIRE(floor.by_stage(training) == plan::StepFloor(scenario, gpus).by_stage(training));
    }
  }
}

TEST_CASE("the sketch of a layout's groups is under its routed floor on any hardware, and close on a plain fabric") {
  std::vector<double> shares;
  for (int seed = 0; seed < 120; ++seed) {
    Dice dice(seed);
    const std::string text = fmt::format(
        "{{cluster: {{nodes: {}, node: {{preset: {}, nics: {}}}}}, fabric: {{technology: {}, oversubscription: {}}}, "
        "jobs: [{{model: {}, "
        "software: {}, batch: {{global: 576, sequence_length: 2048}}}}]}}",
        dice.among({3, 8, 24, 32, 72}), dice.among({"dgx-h100", "gb200-nvl72", "mi300x-platform"}),
        dice.among({1, 2, 3, 4, 8}), dice.among({"infiniband", "roce", "efa"}), dice.among({1, 3}),
        dice.among({"llama3-8b", "mixtral-8x7b", "deepseek-v2-lite"}), dice.among({"megatron", "torchtitan"}));
    const sim::Scenario scenario = plan::open_layouts(core::parse_document(text, "run.yaml"), true).scenario;
    sim::Job job = scenario.jobs[0];
    const auto layouts = plan::layouts_of(job.training(), {}, 8);
    for (int tried = 0; tried < 6; ++tried) {
      const plan::Layout& layout = layouts.at(dice.between(0, static_cast<int>(layouts.size()) - 1));
      plan::adopt(layout, job.training());
      const auto gpus = sim::place(*job.gpus, job.grouped_placement(), scenario.cluster, {}, 0);
      plan::StepFloor floor(scenario, gpus);
      INFO(text << ", " << plan::describe(layout));
      const Seconds routed = floor.by_path(job.training());
      CHECK(floor.by_streams(job.training()) <= routed * (1 + 1e-9));
      CHECK(shares.emplace_back(floor.by_sketch(job.training()) / routed) <= 1 + 1e-9);
    }
  }
  CHECK(core::quantile(shares, 0.5) > 0.95);
}

TEST_CASE("the longest path is under the engine's step on seeded layouts, and mostly within a hundredth of it") {
  std::vector<double> shares;
  for (int seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const std::string text = fmt::format(
        "{{seed: {}, cluster: {{nodes: {}, node: {}}}, fabric: {{oversubscription: {}}}, jobs: [{{model: {}, software: "
        "{}, "
        "parallelism: {{schedule: {}}}, batch: {{global: 128, sequence_length: 4096}}}}]}}",
        seed, dice.among({2, 8, 16}), dice.among({"dgx-a100", "dgx-h100", "gb200-nvl72"}), dice.among({1, 3}),
        dice.among({"llama3-8b", "mixtral-8x7b"}), dice.among({"megatron", "nemo", "torchtitan", "deepspeed"}),
        dice.among({"1f1b", "1f1b", "zero-bubble", "dualpipe"}));
    const sim::Scenario scenario = plan::open_layouts(core::parse_document(text, "run.yaml"), true).scenario;
    sim::Job job = scenario.jobs[0];
    const auto layouts = plan::layouts_of(job.training(), {}, 8);
    for (int tried = 0; tried < 5; ++tried) {
      const plan::Layout& layout = layouts.at(dice.between(0, static_cast<int>(layouts.size()) - 1));
      plan::adopt(layout, job.training());
      const auto gpus = sim::place(*job.gpus, job.grouped_placement(), scenario.cluster, {}, scenario.seed);
      plan::StepFloor floor(scenario, gpus);
      INFO(text << ", " << plan::describe(layout));
      const Seconds step = sim::simulate_alone(scenario, job).time;
      CHECK(floor.by_streams(job.training()) <= step);
      CHECK(shares.emplace_back(floor.by_path(job.training()) / step) <= 1);
    }
  }
  CHECK(core::quantile(shares, 0.25) > 0.99);
}

TEST_CASE("parallelism: auto runs the layout that heads the ranking, and stores it") {
  const Folder folder;
  const std::string file = folder.write(
      "run.yaml", "{cluster: {nodes: 2}, jobs: [{model: llama3-8b, parallelism: auto, batch: {global: 32}}]}");
  const Json best = shell("racktwin layout --json " + file).json()["layouts"][0];
  const Outcome ran = shell(fmt::format("racktwin run --json {} --out {}", file, folder.path("out")));
  CHECK(at(ran.json(), "jobs.0.step_time_s") == near(best["step_time_s"], 1e-7));
  CHECK(at(ran.json(), "jobs.0.peak_memory_bytes") == best["peak_memory_bytes"]);
  CHECK(shell("racktwin run --json " + folder.path("out/scenario.yaml")).out == ran.out);
  CHECK(at(shell("racktwin run --json --set jobs.0.parallelism.tensor=8 " + file).json(),
           "jobs.0.parallelism.tensor") == 8);
  for (const Json& layout : shell("racktwin layout --json --only pipeline=4 --only recompute=full " + file)
                                .json()["layouts"]
                                .get<std::vector<Json>>())
    CHECK((layout["parallelism"]["pipeline"] == 4 && layout["recompute"] == "full"));
}

TEST_CASE("a model that no layout fits is infeasible, with the smallest need") {
  const Folder folder;
  const std::string file = folder.write(
      "run.yaml", "{cluster: {nodes: 1}, jobs: [{model: llama3-405b, parallelism: auto, batch: {global: 8}}]}");
  const Outcome ranked = shell("racktwin layout " + file);
  CHECK(ranked.status == 3);
  CHECK_SAYS(ranked.out, "no layout of job-0 fits on 8 GPUs");
  CHECK(shell("racktwin run " + file).status == 3);
}

TEST_CASE("the Megatron-LM flags of a layout read back as that layout") {
  const auto training = scenario_of(example()).jobs[0].training();
  const auto launch = workloads::parse_megatron("--num-layers 80 --hidden-size 8192 --num-attention-heads 64 " +
                                                    core::join(plan::megatron_flags(training).flags, " "),
                                                "flags");
  CHECK(core::to_flow(*launch.job.find("batch")) == "{global: 2048, micro: 1, sequence_length: 8192}");
  CHECK(core::to_flow(*launch.job.find("parallelism")) ==
        "{tensor: 4, pipeline: 4, context: 2, virtual_stages: 5, zero: 1, sequence: true}");
  CHECK_SAYS(core::join(plan::torchtitan_flags(training).flags, " "), "data_parallel_shard_degree 32");
}

}  // namespace
}  // namespace racktwin::testing
