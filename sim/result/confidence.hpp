#pragma once

#include <string>
#include <vector>

#include "sim/scenario/scenario.hpp"

namespace racktwin::sim {

/// How far a predicted step time can be trusted.
struct Confidence {
  double low = 1;  // Factors on the prediction between which nine measured runs in ten fell.
  double high = 1;
  std::vector<std::string> extrapolations;  // How the job lies outside what was validated.
};

/// From the catalog's record of the validation, in which each source was predicted by a fit made without it.
[[nodiscard]] Confidence confidence_in(const Job& job, const topology::Cluster& cluster);

}  // namespace racktwin::sim
