#pragma once

#include <optional>

#include "sim/scenario/scenario.hpp"

namespace racktwin::sim {

/// What is bought and powered beyond the nodes that jobs see: spares, and the storage tiers in place of the catalog's
/// allowance for each node.

[[nodiscard]] topology::Node node_with_storage(const Scenario& pool);

/// For the accounts. Nothing where it would be the scenario itself.
[[nodiscard]] std::optional<Scenario> as_built(const Scenario& pool);

}  // namespace racktwin::sim
