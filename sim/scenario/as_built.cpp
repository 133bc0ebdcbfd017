#include "sim/scenario/as_built.hpp"

#include <optional>

namespace racktwin::sim {

topology::Node node_with_storage(const Scenario& pool) {
  topology::Node node = pool.cluster.node;
  if (!pool.storage.empty()) node.host.storage = {};
  for (const auto& tier : pool.storage)
    node.host.storage += tier.units_for(pool.cluster.nodes) * tier.power / (pool.cluster.nodes + pool.failures.spares);
  return node;
}

std::optional<Scenario> as_built(const Scenario& pool) {
  if (pool.storage.empty() && pool.failures.spares == 0) return std::nullopt;
  Scenario built = pool;
  built.cluster.nodes += pool.failures.spares;
  if (!pool.storage.empty()) built.economics.storage_price = {};
  for (const auto& tier : pool.storage)
    built.economics.storage_price += tier.units_for(pool.cluster.nodes) *
                                     (tier.price + tier.rent * pool.economics.hardware_life) / built.cluster.nodes;
  return built;
}

}  // namespace racktwin::sim
