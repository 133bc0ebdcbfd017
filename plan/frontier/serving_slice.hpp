#pragma once

#include "core/settings/document.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::plan {

/// A serving job alone and without a layout, cut down to what a search needs to run. A large fleet is so many `copies`
/// of a slice of whole NVLink domains, each with its share of the requests.
struct ServingSlice {
  core::Node own_requests;  // The scenario with no more of them than show how a design serves them.
  core::Node lengths_only;  // With one request of their mean lengths, for a search to send its own.
  sim::Scenario scenario;   // Of that.
  int copies = 1;

  [[nodiscard]] const sim::Job& job() const { return scenario.jobs.front(); }
  [[nodiscard]] const workloads::Serving& serving() const { return std::get<sim::ServingWork>(job().kind).serving(); }
};

/// Throws InputError for a job that cannot be searched.
[[nodiscard]] ServingSlice slice_of(const core::Node& document, int job);

}  // namespace racktwin::plan
