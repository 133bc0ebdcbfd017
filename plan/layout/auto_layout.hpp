#pragma once

#include <vector>

#include "plan/frontier/serving_frontier.hpp"
#include "plan/layout/layout_search.hpp"

namespace racktwin::plan {

/// A job whose layout is left to a search.
struct OpenJob {
  int index = 0;
  LayoutChoices choices;
};

struct OpenFleet {
  int index = 0;
  WorkerChoices choices;
};

/// A checked scenario in which the open jobs have their global batch and no layout yet.
struct OpenScenario {
  sim::Scenario scenario;
  std::vector<OpenJob> jobs;
  std::vector<OpenFleet> fleets;  // Serving jobs.

  [[nodiscard]] bool is_settled() const { return jobs.empty() && fleets.empty(); }
};

/// Opens the jobs with `parallelism: auto` or, with `all`, every transformer's training and every language model's
/// serving.
[[nodiscard]] OpenScenario open_layouts(const core::Node& document, bool all);

/// Gives the job this layout, also in the resolved document.
void settle(sim::Scenario& scenario, int job, const Layout& layout);

/// Writes the layout into a job's section, in place of whatever stood there.
void write_layout(const Layout& layout, int global_batch, core::Node& job);

/// Writes the best workers into the resolved document, and returns them. Nothing if none fit.
std::optional<ServingDesign> settle(sim::Scenario& scenario, const OpenFleet& fleet, const LatencyLimits& limits);

/// Gives each open job its fastest layout or, where none fits, its smallest.
[[nodiscard]] sim::Scenario settle_all(OpenScenario open);

/// As `sim::resolve_scenario`, for scenarios that may say `parallelism: auto`.
[[nodiscard]] sim::Scenario resolve(const core::Node& document);

/// The same errors without the search: an automatic layout is left undecided.
[[nodiscard]] sim::Scenario resolve_for_check(const core::Node& document);

}  // namespace racktwin::plan
