#pragma once

#include "core/json.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::plan {

/// Gives each of a run's assumptions its `source`: the catalog's note on the figure, where it has one.
void add_sources(const sim::Scenario& scenario, core::Json& assumptions);

}  // namespace racktwin::plan
