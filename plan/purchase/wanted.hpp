#pragma once

#include <vector>

#include "plan/capacity/goals.hpp"
#include "topology/cluster.hpp"

namespace racktwin::plan {

/// A standing demand, joined to its job.
struct Wanted {
  int index = 0;  // Among the scenario's jobs.
  bool serves = false;
  StandingDemand terms;  // With the plan's limits where it has none of its own.
};

/// Without `plan.demand`, each job is wanted once a year. `block` is the `plan` section. Throws InputError.
[[nodiscard]] std::vector<Wanted> wanted_in(core::Node& document, const core::Node& block, const Goals& goals);

/// The job alone on so many nodes of the scenario's hardware, without what only holds for the whole site.
[[nodiscard]] core::Node trial_of(const core::Node& document, int job, int nodes);

/// One node of the scenario's hardware.
[[nodiscard]] topology::Cluster smallest_cluster(const core::Node& document);

}  // namespace racktwin::plan
