#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "core/settings/document.hpp"
#include "plan/processes/workers.hpp"

/// Searches that run one job of a scenario whole, again and again.
namespace racktwin::plan {

/// Each is KEY=VALUE, relative to the job.
using JobChanges = std::vector<std::string>;

/// A job as it is written.
struct WrittenJob {
  int index = 0;
  std::string kind;
};

/// `training` for a job with a model and no kind, and nothing for one without a model.
[[nodiscard]] std::string modelled_kind(const core::Node& job);

/// The job that a search is meant for: the one `named`, or else the first that trains, or else the first that serves or
/// learns by reinforcement.
[[nodiscard]] std::optional<WrittenJob> job_to_search(core::Node document, const std::string& named);

/// The scenario with only this job, which nothing holds up.
[[nodiscard]] core::Node with_job_alone(core::Node document, int index);

/// The summary of the scenario's one job under each set of changes, or null where they are refused or do not fit.
[[nodiscard]] std::vector<core::Json> try_changes(const core::Node& alone, const std::vector<JobChanges>& runs,
                                                  const Progress& progress);

}  // namespace racktwin::plan
