#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "plan/batch/results_table.hpp"
#include "plan/processes/workers.hpp"
#include "plan/purchase/platform.hpp"

namespace racktwin::plan {

/// A design of a purchase, as `Platform::design_with` gave it.
struct Appraised {
  int platform = 0;
  std::string label;
  core::Json choices;
  core::Json design;
  Status status = Status::ok;
};

/// Each kind of hardware among the choices, in each chosen size or else in those that it proposes.
[[nodiscard]] std::vector<Appraised> appraise_choices(core::Node document, const Brief& brief, int workers,
                                                      const Progress& progress);

}  // namespace racktwin::plan
