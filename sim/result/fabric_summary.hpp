#pragma once

#include "core/json.hpp"
#include "sim/campaign/campaign.hpp"

namespace racktwin::sim {

[[nodiscard]] core::Json summarise_cluster(const topology::Cluster& cluster);
[[nodiscard]] core::Json summarise_fabric(const topology::Cluster& cluster, const topology::Bill& bill);

/// For each tier, the most loaded link while the jobs that ran at one time were running, and what loads it.
[[nodiscard]] core::Json hot_links(const Scenario& scenario, const std::vector<JobRecord>& records);

}  // namespace racktwin::sim
