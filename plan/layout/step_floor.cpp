#include "plan/layout/step_floor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "core/arithmetic.hpp"
#include "plan/layout/longest_path.hpp"
#include "power/gpu_power.hpp"
#include "sim/step/pace.hpp"
#include "workloads/training/groups.hpp"
#include "workloads/training/memory.hpp"
#include "workloads/training/pipeline.hpp"
#include "workloads/training/training_step.hpp"

namespace racktwin::plan {
namespace {

using core::count_of;

/// The engine rounds bytes and times, by far less than this.
constexpr double rounding_margin = 1 - 1e-4;
constexpr int most_routed_ranks = 1 << 17;

}  // namespace

Seconds StepFloor::PassFloor::of(const std::vector<workloads::Run>& runs, double pace) const {
  Seconds time;
  for (const auto& [unit, count] : runs) time += count * units[unit].about(pace);
  return time;
}

StepFloor::StepFloor(const sim::Scenario& scenario, const std::vector<int>& placement)
    : scenario_(scenario),
      placement_(placement),
      gpu_(power::capped(scenario.cluster.node.gpu, scenario.power_cap())),
      sketch_(scenario, placement),
      slowdowns_(sim::deal_slowdowns(gpu_, count_of(placement), seed())) {}

sim::StepSetup StepFloor::setup_of(const workloads::StepGraph& graph, sim::Network& network,
                                   const workloads::Training& training) const {
  return {graph, network, gpu_, training.software, sim::Fidelity::folded, seed()};
}

StepFloor::Units& StepFloor::units_of(const workloads::Training& training) {
  const auto& layout = training.parallelism;
  if (const std::pair split{layout.tensor, layout.context}; std::exchange(split_, split) != split) units_.clear();
  Units& known = units_[{layout.expert, training.expert_tensor(), training.batch.micro,
                         static_cast<int>(training.recompute), std::min(2, layout.pipeline)}];
  if (known.pipeline == 0 || known.pipeline > layout.pipeline)
    known = {workloads::lower_transformer(training).units, layout.pipeline};
  return known;
}

const StepFloor::Passes& StepFloor::passes_of(const workloads::Training& training) {
  Units& lowered = units_of(training);
  const auto [found, is_new] = lowered.passes.try_emplace(sketch_.stage_size(training));
  Passes& priced = found->second;
  if (!is_new) return priced;

  workloads::StepGraph graph = sketch_.stages(training);
  graph.programs.resize(1);
  const auto add = [&](workloads::Block block) { graph.programs[0].add({.work = graph.add(std::move(block))}); };
  // DualPipe's joined passes hide more of their exchanges than the two parts do.
  const bool is_joined = training.directions() > 1;
  for (const auto& unit : lowered.units) {
    add(unit.forward);
    add(is_joined ? workloads::whole_backward(unit, training) : unit.backward);
    add(is_joined ? workloads::Block{} : unit.weight_gradients);
  }

  sim::Network network(scenario_.cluster, scenario_.collectives, graph.communicators, placement_, alone_);
  sketch_.describe(training, network);
  const sim::StepSetup setup = setup_of(graph, network, training);
  const sim::Prices prices(setup);
  for (int block = 0; block < count_of(graph.blocks); ++block) {
    PassFloor& pass = block % 3 == 0 ? priced.forward : block % 3 == 1 ? priced.backward : priced.weight_gradients;
    pass.units.emplace_back(prices.block(0, block), graph.blocks[block].issue_time, training.software.overlap_slowdown);
  }
  return priced;
}

const std::vector<std::vector<workloads::Run>>& StepFloor::chunks_of(const workloads::Training& training) {
  if (layers_.distinct.empty()) layers_ = workloads::layers_of(training.model);
  const auto [found, is_new] =
      chunks_.try_emplace({training.parallelism.pipeline, training.virtual_stages(), training.unlike_share()});
  if (is_new) found->second = workloads::deal_layers(training, layers_);
  return found->second;
}

const std::vector<int>& StepFloor::slowest_ranks(const workloads::Training& training) {
  const auto& layout = training.parallelism;
  const bool is_usual = layout.order.empty();
  const auto [found, is_new] =
      slowest_.try_emplace({is_usual ? 0 : layout.tensor, is_usual ? 0 : layout.context, layout.pipeline});
  if (!is_new) return found->second;

  for (const auto& ranks : workloads::ranks_by_stage(training))
    found->second.push_back(*std::ranges::max_element(ranks, {}, [&](int rank) { return slowdowns_[rank]; }));
  return found->second;
}

/// `delay_of(stage, pace, idle)` is what else a stage must take, if it has so much time without kernels.
template <class Delay>
Seconds StepFloor::busiest_stage(const workloads::Training& training, Delay delay_of) {
  const Passes& units = passes_of(training);
  const auto& slowest = slowest_ranks(training);
  const auto& chunks = chunks_of(training);
  const int stages = training.parallelism.pipeline;
  const Seconds overhead = stages > 1 ? training.software.on_the_host(training.software.pass_overhead) : Seconds{};
  Seconds longest;
  Seconds around;  // The first micro-batch's way to this stage, and the last one's way back.
  for (int stage = 0; stage < stages; ++stage) {
    const double pace = 1 + slowdowns_[slowest[stage]];
    Seconds passes;
    Seconds put_off;
    for (int chunk = 0; chunk < training.held_chunks(); ++chunk) {
      const auto& parts = chunks[training.position_of(stage, chunk)];
      passes += units.forward.of(parts, pace) + units.backward.of(parts, pace) + 2 * overhead;
      put_off += units.weight_gradients.of(parts, pace);
    }
    const double rounds = 1.0 * training.microbatches() / training.directions();
    const Seconds working = rounds * (passes + put_off);
    const Seconds whole = std::max(around + rounds * passes, working);
    longest = std::max(longest,
                       whole + delay_of(stage, pace, whole - working + 2 * rounds * training.held_chunks() * overhead));
    if (training.directions() > 1) continue;

    const auto& first = chunks[stage];
    around += units.forward.of(first, pace) + units.backward.of(first, pace) + 2 * overhead;
  }
  return (longest + training.software.step_overhead) * rounding_margin;
}

Seconds StepFloor::by_stage(const workloads::Training& training) {
  return busiest_stage(training, [](int /*stage*/, double /*pace*/, Seconds /*idle*/) { return Seconds{}; });
}

std::vector<Seconds> StepFloor::collective_times(const workloads::Training& training) {
  const workloads::StepGraph graph = sketch_.stages(training);
  sim::Network network(scenario_.cluster, scenario_.collectives, graph.communicators, placement_, alone_);
  sketch_.describe(training, network);
  const auto time_of = [&](const std::array<workloads::Exchange, 2>& exchanges) {
    Seconds time;
    for (const workloads::Exchange& exchange : exchanges) {
      if (exchange.size > Bytes{}) time += sim::plan_collective(exchange, exchange.communicator, network).time();
    }
    return time;
  };

  std::vector<Seconds> times;
  for (const workloads::Unit& unit : units_of(training).units) {
    const workloads::StageWeights weights{unit.dense, unit.experts};
    const int gathers = training.reshards(3) ? 2 : 0;  // For the forward pass and for the backward one.
    times.push_back(time_of(workloads::reductions_of(training, weights)) +
                    gathers * time_of(workloads::gathers_of(training, weights)));
  }
  return times;
}

Seconds StepFloor::by_streams(const workloads::Training& training) {
  if (!training.reshards(2) || training.teacher || training.splits_backward()) return by_stage(training);

  const std::vector<Seconds> collectives = collective_times(training);
  const Passes& units = passes_of(training);
  const auto& chunks = chunks_of(training);
  return busiest_stage(training, [&](int stage, double pace, Seconds idle) {
    std::vector<double> runs(collectives.size());
    for (int chunk = 0; chunk < training.held_chunks(); ++chunk) {
      for (const auto& [unit, count] : chunks[training.position_of(stage, chunk)])
        runs[unit] += 1.0 * count * training.microbatches();
    }

    CollectiveRoom room;
    room.add_idle(idle);
    Seconds communicating;
    for (std::size_t unit = 0; unit < runs.size(); ++unit) {
      room.add(units.forward.units[unit], runs[unit], pace);
      room.add(units.backward.units[unit], runs[unit], pace);
      communicating += runs[unit] * collectives[unit];
    }
    return std::move(room).least_delay(communicating);
  });
}

Seconds StepFloor::by_sketch(const workloads::Training& training) {
  const workloads::StepGraph graph = workloads::lower_step(training, sketch_.stages(training));
  sim::Network network(scenario_.cluster, scenario_.collectives, graph.communicators, placement_, alone_);
  sketch_.describe(training, network);
  const sim::StepSetup setup = setup_of(graph, network, training);
  const sim::Prices prices(setup);

  std::vector<sim::Lockstep> paces;
  for (int stage = 0; const int slowest : slowest_ranks(training)) {
    std::vector<int> binding;
    for (const auto& [work, block] : prices.blocks_of(stage++))
      binding.insert(binding.end(), block.communicators.begin(), block.communicators.end());
    const int size = GroupSketch::lockstep_size(training, binding).value_or(0);
    paces.push_back({size > 0 ? slowest - slowest % size : 0, size, slowdowns_[slowest]});
  }
  return longest_path(setup, prices, paces) * rounding_margin;
}

/// Layouts of equal groups come in runs, so only the last few are kept.
StepFloor::Routed& StepFloor::routed(const workloads::Training& training) {
  const auto& layout = training.parallelism;
  const std::array key{layout.tensor, layout.context, layout.expert, layout.pipeline};
  const auto known = std::ranges::find(routed_, key, &Routed::key);
  if (known != routed_.end()) {
    routed_.splice(routed_.begin(), routed_, known);
    return routed_.front();
  }

  if (count_of(routed_) * training.gpus >= most_routed_ranks) routed_.pop_back();
  Routed& made = routed_.emplace_front();
  made.key = key;
  workloads::add_stages(training, made.stages);
  made.network.emplace(scenario_.cluster, scenario_.collectives, made.stages.communicators, placement_, alone_);
  made.network->run_by(training.software);
  return made;
}

template <class Use>
auto StepFloor::on_its_routes(const workloads::Training& training, Use use) {
  Routed& routes = routed(training);

  // The network looks at the communicators where they are, so the operations come to them.
  workloads::StepGraph& graph = routes.stages;
  workloads::StepGraph lowered = workloads::lower_step(training, {.ranks = graph.ranks, .programs = graph.programs});
  std::swap(graph.blocks, lowered.blocks);
  std::swap(graph.exchanges, lowered.exchanges);
  std::swap(graph.programs, lowered.programs);
  auto result = use(setup_of(graph, *routes.network, training));
  std::swap(graph.programs, lowered.programs);
  return result;
}

Seconds StepFloor::by_path(const workloads::Training& training) {
  return on_its_routes(training, [](const sim::StepSetup& setup) {
    const sim::Prices prices(setup);
    const sim::Pace pace(setup, prices);
    std::vector<sim::Lockstep> paces;
    paces.reserve(setup.graph.programs.size());
    for (const workloads::Program& program : setup.graph.programs)
      paces.push_back(pace.lockstep_of(pace.slowest_of(program.ranks)));
    return longest_path(setup, prices, paces) * rounding_margin;
  });
}

sim::StepOutcome StepFloor::simulate(const workloads::Training& training) {
  return on_its_routes(training, sim::simulate_step);
}

Bytes StepFloor::memory(const workloads::Training& training) {
  const auto& units = units_of(training).units;
  const auto& chunks = chunks_of(training);
  const auto& stack = training.software;
  const int stages = training.parallelism.pipeline;
  Bytes saved;
  workloads::StageWeights held;
  for (int position = 0; position < count_of(chunks); position += stages) {
    for (const auto& [unit, count] : chunks[position]) {
      saved += count * units[unit].saved;
      held.dense.add(units[unit].dense, count);
      held.experts.add(units[unit].experts, count);
    }
  }
  // Every schedule starts a micro-batch for each stage before the first one comes back.
  Bytes least = stack.reserve + std::min(stages, training.microbatches()) * saved * stack.activation_overhead;
  if (!workloads::offloads_optimizer(training)) least += workloads::optimizer_state_of(training, held);
  if (!training.reshards(3)) least += held.dense.stored + held.experts.stored;
  if (!training.reshards(2)) least += (held.dense.trained + held.experts.trained) * stack.gradient_width;
  return least;
}

}  // namespace racktwin::plan
