#pragma once

#include <vector>

#include "core/json.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::plan {

/// A scenario's hardware through a year of its weather and grid, under a steady load.
class SteadyYear {
 public:
  /// The document's own work is left out, and its faults only size the spares.
  explicit SteadyYear(core::Node document);

  [[nodiscard]] const sim::Scenario& hardware() const { return hardware_; }

  /// The summary of a run with so many GPUs of each pool busy.
  [[nodiscard]] core::Json with(const std::vector<int>& busy_gpus) const;

 private:
  sim::Scenario hardware_;
};

/// A figure of such a summary for exactly a year, since a cap stretches the run.
[[nodiscard]] double figure_a_year(const core::Json& summary, const std::string& key);

/// Energy, demand charges and water.
[[nodiscard]] Dollars utilities_a_year(const core::Json& summary);

}  // namespace racktwin::plan
