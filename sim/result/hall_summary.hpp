#pragma once

#include "core/files/file.hpp"
#include "core/json.hpp"
#include "sim/campaign/campaign.hpp"

namespace racktwin::sim {

/// What `hall --json` prints: the racks, cables, power chain and bill of all pools. A `run` of the scenario adds each
/// rack's load and temperature, and the swing of its jobs.
[[nodiscard]] core::Json summarise_hall(const Scenario& scenario, const Campaign* run = nullptr);

/// That summary, and its tables and floor plans.
[[nodiscard]] core::Files hall_files(const Scenario& scenario, const core::Json& summary);

/// Of the racks of one pool in such a summary, coloured by their kind and shaded by their power.
[[nodiscard]] std::string floor_plan_svg(const core::Json& summary, const std::string& pool);

}  // namespace racktwin::sim
