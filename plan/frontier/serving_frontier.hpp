#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/settings/settings.hpp"
#include "plan/frontier/serving_design.hpp"
#include "plan/processes/workers.hpp"

namespace racktwin::plan {

/// Narrows a search to these values. None means all.
struct WorkerChoices {
  std::vector<int> tensor, attention_data, pipeline, expert;
};

void declare(core::Settings& settings, WorkerChoices& choices);

/// Of the 99th percentiles.
struct LatencyLimits {
  std::optional<Seconds> first_token;
  std::optional<Seconds> next_token;
};

struct ServedDesign {
  ServingDesign design;
  int clients = 1;
  double tokens_per_s_per_gpu = 0;  // Of answers.
  Seconds next_token;               // Both are means.
  Seconds first_token;
  Dollars cost;  // Both are of a million tokens of answers.
  Joules energy;
};

struct ServingFrontier {
  std::string job;
  int gpus = 0;
  int simulated = 0;
  /// Those that no other beats both in a GPU's throughput and in a user's speed, the quickest for a user first.
  std::vector<ServedDesign> designs;
  std::optional<ServingDesign> best;
};

/// The design that answers the job's own requests soonest, of those that sustain them within the limits; or else the
/// one that comes closest. Nothing if none fits.
[[nodiscard]] std::optional<ServingDesign> best_workers(const core::Node& document, int job,
                                                        const WorkerChoices& choices, const LatencyLimits& limits);

/// Runs the job alone under closed-loop clients with its own lengths, for each layout and each doubling of the load.
[[nodiscard]] ServingFrontier frontier_of(const core::Node& document, int job, const WorkerChoices& choices);

/// That frontier, and the best workers. `progress` is told of each round of trials in turn.
[[nodiscard]] ServingFrontier search_serving(const core::Node& document, int job, const WorkerChoices& choices,
                                             const LatencyLimits& limits, const Progress& progress);

/// Why a search found nothing, and what to change.
[[nodiscard]] std::string explain_no_workers(const std::string& job, int gpus);

}  // namespace racktwin::plan
