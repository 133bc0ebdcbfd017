#include "power/it_power.hpp"

#include "power/gpu_power.hpp"

namespace racktwin::power {

namespace {

Breakdown<Watts> sum_of_parts(const topology::Node& node, const NodeLoad& load, double air_share) {
  const topology::Host& host = node.host;
  const double busy_nodes = load.busy_gpus / node.gpus;
  Breakdown<Watts> power;
  power[Use::gpus] = load.busy_draw + (load.nodes * node.gpus - load.busy_gpus) * node.gpu.power.idle;
  power[Use::cpus] = busy_nodes * host.cpu_busy + (load.nodes - busy_nodes) * host.cpu_idle;
  power[Use::dram] = load.nodes * host.dram;
  power[Use::nics] = load.nodes * node.nics * host.nic;
  power[Use::boards] = load.nodes * host.other;
  power[Use::node_fans] = power.total() * host.fan_share * air_share;
  power[Use::power_supplies] = power.total() * (1 / host.supply_efficiency - 1);
  return power;
}

}  // namespace

Breakdown<Watts> node_power(const topology::Node& node, const NodeLoad& load, double air_share) {
  Breakdown<Watts> power = sum_of_parts(node, load, air_share);
  const topology::Host& host = node.host;
  if (host.metered_idle == 1 && host.metered_load == 1) return power;

  const Breakdown<Watts> idle = sum_of_parts(node, {load.nodes}, air_share);
  for (std::size_t use = 0; use < idle.by_use.size(); ++use)
    power.by_use[use] =
        host.metered_idle * idle.by_use[use] + host.metered_load * (power.by_use[use] - idle.by_use[use]);
  return power;
}

Watts most_node_power(const topology::Node& node, Watts cap, double air_share) {
  return node_power(node, {1, 1.0 * node.gpus, node.gpus * most_draw(node.gpu.power, cap)}, air_share).total();
}

}  // namespace racktwin::power
