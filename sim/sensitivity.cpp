#include "sim/sensitivity.hpp"

#include <memory>

#include "sim/scenario/job_step.hpp"

namespace racktwin::sim {
namespace {

void double_network(Scenario& scenario) {
  topology::Wiring wiring = scenario.cluster.fabric->wiring();
  wiring.slot *= 2;
  for (auto& trunk : wiring.trunks) trunk.rate *= 2;
  for (auto& host : wiring.hosts) {
    for (auto& adapter : host.adapters) adapter.rate *= 2;
  }
  scenario.cluster.fabric =
      std::make_shared<topology::Fabric>(std::move(wiring), scenario.cluster.design.routing(), scenario.seed);
  scenario.collectives.peer_bandwidth *= 2;
}

void double_nvlink(Scenario& scenario) { scenario.cluster.node.interconnect.bandwidth *= 2; }

void double_memory(Scenario& scenario) { scenario.cluster.node.gpu.memory_bandwidth *= 2; }

void double_compute(Scenario& scenario) {
  auto& peak = scenario.cluster.node.gpu.peak;
  for (FlopRate* rate : {&peak.fp32, &peak.tf32, &peak.fp16, &peak.bf16, &peak.fp8, &peak.int8, &peak.fp4, &peak.fp64})
    *rate *= 2;
}

}  // namespace

std::vector<Sensitivity> sensitivity(const Scenario& scenario, const Job& job) {
  const Seconds before = simulate_alone(scenario, job).time;
  std::vector<Sensitivity> found;
  for (const auto& [name, change] : {std::pair{"nic_bandwidth", &double_network},
                                     {"nvlink_bandwidth", &double_nvlink},
                                     {"memory_bandwidth", &double_memory},
                                     {"flops", &double_compute}}) {
    Scenario changed = scenario;
    change(changed);
    const Seconds after = simulate_alone(changed, job).time;
    found.push_back({name, after, before / after});
  }
  return found;
}

}  // namespace racktwin::sim
