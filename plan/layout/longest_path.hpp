#pragma once

#include <vector>

#include "sim/step/pace.hpp"

namespace racktwin::plan {

/// A block's time with its exchanges alone on their links.
struct BlockFloor {
  BlockFloor(const sim::PricedBlock& block, Seconds issue, double overlap_slowdown)
      : kernels(block.kernels.total()), issue_time(issue) {
    sim::TimeSplit remote;
    for (const auto& exchange : block.remote) sim::book(exchange, exchange.plan.time(), overlap_slowdown, remote);
    rest = block.local.total() + remote.total();
    unslowed = at(1);
  }

  [[nodiscard]] Seconds at(double pace) const {
    const Seconds device = pace * kernels + rest;
    return issue_time > Seconds{} ? device + sim::host_wait(device, issue_time) : device;
  }

  Seconds kernels, rest, issue_time, unslowed;
};

/// The longest path through a step's graph, with each transfer alone on its links. Each program keeps its `pace`.
[[nodiscard]] Seconds longest_path(const sim::StepSetup& setup, const sim::Prices& prices,
                                   const std::vector<sim::Lockstep>& paces);

}  // namespace racktwin::plan
