#include "sim/step/prices.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/arithmetic.hpp"
#include "sim/network/link_sums.hpp"
#include "workloads/graph/kernel_time.hpp"

namespace racktwin::sim {

using workloads::Activity;
using Type = workloads::Operation::Type;

void book(const PricedExchange& exchange, Seconds taken, double overlap_slowdown, TimeSplit& split) {
  split[exchange.activity] += taken - exchange.hidden(taken);
  split[Activity::overlap_slowdown] += overlap_slowdown * exchange.hidden(taken);
}

Seconds host_wait(Seconds device, Seconds host) {
  if (host == Seconds{}) return {};

  const auto fourth_power = [](Seconds time) { return (time.value() * time.value()) * (time.value() * time.value()); };
  return std::max(device, Seconds(std::sqrt(std::sqrt(fourth_power(device) + fourth_power(host))))) - device;
}

Prices::Prices(const StepSetup& setup)
    : setup_(setup), blocks_(setup.graph.programs.size()), plans_(setup.graph.programs.size()) {
  const auto& graph = setup.graph;
  std::map<int, std::vector<PhaseTime>> kernels;
  for (int index = 0; index < core::count_of(graph.programs); ++index) {
    const auto& program = graph.programs[index];
    std::map<int, double> block_runs;
    std::map<int, double> exchange_runs;
    for (const auto& operation : program.operations) {
      if (operation.type != Type::receive)
        (operation.type == Type::block ? block_runs : exchange_runs)[operation.work] += operation.repeat;
    }
    // A communicator that spans programs has its traffic counted by each of them in part.
    const auto part_of = [&](const Plan& plan) {
      const auto& groups = graph.communicators[plan.communicator].groups;
      const double members =
          1.0 * core::count_of(groups) * (plan.pattern == Pattern::pair ? 1 : core::count_of(groups.front()));
      return std::min(1.0, core::count_of(program.ranks) / members);
    };
    for (const auto& [work, runs] : block_runs) {
      const auto [times, is_new] = kernels.try_emplace(work);
      if (is_new) times->second = time_kernels(graph.blocks[work]);
      for (const auto& exchange : (blocks_[index][work] = price(graph.blocks[work], times->second, program)).remote)
        count(exchange.plan, runs);
    }
    for (const auto& [work, runs] : exchange_runs) {
      const auto& exchange = graph.exchanges[work];
      const Plan& plan = plans_[index][work] =
          plan_collective(exchange, program.communicators[exchange.communicator], setup.network);
      count(plan, runs * part_of(plan));
    }
  }
}

void Prices::count(const Plan& plan, double times) {
  if (plan.crosses_fabric()) traffic_[{plan.communicator, plan.pattern}] += times * plan.pattern_bytes;
}

std::vector<Prices::PhaseTime> Prices::time_kernels(const workloads::Block& block) const {
  std::vector<PhaseTime> phases;
  phases.reserve(block.phases.size());
  for (const auto& phase : block.phases) {
    PhaseTime& sum = phases.emplace_back();
    for (const auto& kernel : phase.kernels) {
      const auto [time, tensor_bound] = workloads::kernel_time(kernel, setup_.gpu, setup_.software);
      sum.whole += time;
      if (tensor_bound) sum.tensor_bound += time;
    }
  }
  return phases;
}

std::vector<PricedExchange> Prices::price_exchanges(const workloads::Block& block,
                                                    const std::vector<PhaseTime>& kernels,
                                                    const workloads::Program& program) const {
  std::vector<PricedExchange> exchanges;
  std::vector<std::size_t> paired;
  Seconds spare;  // Kernels that no exchange on the fabric has for itself.
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    const workloads::Phase& phase = block.phases[index];
    const Seconds cover = kernels[index].whole;
    spare += cover;
    if (!phase.exchange) continue;

    const int communicator = program.communicators[phase.exchange->communicator];
    const Plan plan = plan_collective(*phase.exchange, communicator, setup_.network);
    const double overlap = plan.crosses_fabric() && phase.exchange->overlap_needs_nvlink ? 0 : phase.exchange->overlap;
    if (plan.crosses_fabric()) spare -= cover;
    if (phase.exchange->dispatch.is_paired) paired.push_back(exchanges.size());
    exchanges.push_back({plan, setup_.graph.communicators[communicator].activity, overlap, cover});
  }
  for (const std::size_t each : paired) exchanges[each].cover = spare / core::count_of(paired);
  return exchanges;
}

std::vector<PricedExchange> Prices::exchanges_of(const workloads::Block& block, int program) const {
  return price_exchanges(block, time_kernels(block), setup_.graph.programs[program]);
}

PricedBlock Prices::price(const workloads::Block& block, const std::vector<PhaseTime>& kernels,
                          const workloads::Program& program) const {
  PricedBlock priced;
  priced.local[block.activity] = block.delay;
  priced.local[Activity::host] += block.host_stall;
  for (std::size_t index = 0; index < kernels.size(); ++index) {
    priced.kernels.tensor_bound += kernels[index].tensor_bound;
    priced.kernels[block.activity] += kernels[index].whole;
    if (const auto& exchange = block.phases[index].exchange)
      priced.communicators.push_back(program.communicators[exchange->communicator]);
  }

  for (const PricedExchange& exchange : price_exchanges(block, kernels, program)) {
    if (exchange.plan.crosses_fabric()) {
      priced.remote.push_back(exchange);
    } else {
      book(exchange, exchange.plan.time(), setup_.software.overlap_slowdown, priced.local);
    }
  }
  return priced;
}

TimeSplit Prices::time_alone(const workloads::Block& block, int program) const {
  const PricedBlock priced = price(block, time_kernels(block), setup_.graph.programs[program]);
  TimeSplit split = priced.kernels;
  split.add(priced.local, 1);
  for (const auto& exchange : priced.remote)
    book(exchange, exchange.plan.time(), setup_.software.overlap_slowdown, split);
  if (block.issue_time > Seconds{}) split[Activity::host] += host_wait(split.total(), block.issue_time);
  return split;
}

void Prices::count_alone(const workloads::Block& block, double runs, int program) {
  for (const auto& exchange : price(block, time_kernels(block), setup_.graph.programs[program]).remote)
    count(exchange.plan, runs);
}

std::vector<LinkLoad> Prices::link_loads(Seconds duration) const {
  Network& network = setup_.network;
  LinkSums<int> positions;
  for (const auto& [source, bytes] : traffic_) {
    if (bytes == Bytes{}) continue;
    for (const Footprint::Load& load : network.footprint(source.first, source.second).loads) positions[load.link] = 0;
  }

  std::vector<LinkLoad> loads;
  loads.reserve(positions.size());
  positions.each([&](int link, int /*position*/) {
    positions[link] = core::count_of(loads);
    loads.push_back({.link = link, .room = network.whole_capacity(link)});
  });

  std::vector<Bandwidth> largest(loads.size());
  for (const auto& [source, bytes] : traffic_) {
    if (bytes == Bytes{}) continue;
    const Footprint& print = network.footprint(source.first, source.second);
    for (const auto& [link, flows, share] : print.loads) {
      const int position = positions[link];
      const Bandwidth load = share * bytes / duration;
      if (load > largest[position]) std::tie(loads[position].cause, largest[position]) = std::pair{source.first, load};
      loads[position].load += load;
      loads[position].room -= share * print.rate * print.crowding;
    }
  }
  return loads;
}

}  // namespace racktwin::sim
