#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/quantity.hpp"
#include "core/settings/settings.hpp"

namespace racktwin::plan {

inline constexpr int most_runs_a_year = 400;

/// An entry of `plan.demand`.
struct StandingDemand {
  std::string job;
  std::optional<double> runs_a_year;
  std::optional<Seconds> deadline;
  std::vector<int> batch;  // The least and the most.
  double growth = 0;
  std::optional<Seconds> first_token;
  std::optional<Seconds> next_token;
};

void declare(core::Settings& settings, StandingDemand& demand);

/// What a design may leave to rented GPUs.
enum class Renting { growth, any, none };
[[nodiscard]] inline core::Names names(Renting /*unused*/) { return {"growth", "any", "none"}; }

}  // namespace racktwin::plan
