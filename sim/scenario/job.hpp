#pragma once

#include <memory>
#include <optional>
#include <string>

#include "sim/network/placement.hpp"
#include "sim/scenario/job_terms.hpp"
#include "workloads/trace/trace.hpp"
#include "workloads/training.hpp"

namespace racktwin::sim {

/// A model to train, a trace to replay, or just a length of time.
struct Job {
  std::string name;
  std::optional<workloads::Model> model;  // As written. `training` holds it completed.
  core::Path trace_path;
  std::optional<topology::Node> recorded_on;
  std::optional<Seconds> duration;
  std::optional<int> gpus;
  workloads::Training training;
  std::optional<std::int64_t> tokens;
  std::optional<std::int64_t> steps;
  Seconds submit;
  Placement placement;
  JobTerms terms;
  std::shared_ptr<const workloads::Trace> trace;

  [[nodiscard]] double step_count() const;
  /// Whether `training` describes all of its work, so that layouts can be searched and its memory checked.
  [[nodiscard]] bool trains_transformer() const { return model.has_value(); }
};

void declare(core::Settings& settings, Job& job);

/// Fills in the defaults that depend on the cluster, and reads the trace. `written` is the job's section.
/// Returns what keeps it from running, with keys relative to the job.
[[nodiscard]] std::vector<core::Conflict> complete(Job& job, core::Node& written, const topology::Cluster& cluster);

/// Settings that will run, but are unlikely to be what the user wants.
[[nodiscard]] std::vector<core::Conflict> doubts(const Job& job, const topology::Cluster& cluster);

}  // namespace racktwin::sim
