#include "plan/purchase/trial_result.hpp"

#include "core/arithmetic.hpp"
#include "power/gpu_power.hpp"

namespace racktwin::plan {

int nodes_held(const topology::Node& node, int gpus) {
  const int nodes = core::divide_up(gpus, node.gpus);
  return nodes > sim::nodes_sold_together(node) ? sim::nodes_for_gpus(node, gpus) : nodes;
}

TrialResult result_of_trial(const core::Node& trial, const sim::Scenario& scenario, const core::Json& summary) {
  const topology::GpuPower& gpu = scenario.cluster.node.gpu.power;
  const Watts usual = power::mean_draw(gpu, power::training_duty, scenario.power_cap());
  const Watts drawn(summary["jobs"][0].value("gpu_mean_w", usual.value()));
  return {.job = trial.find("jobs")->children.front(),
          .gpus = *scenario.jobs.front().gpus,
          .held = scenario.cluster.gpus(),
          .draw_share = usual > gpu.idle ? (drawn - gpu.idle) / (usual - gpu.idle) : 1,
          .band = band_of(summary),
          .assumptions = summary["assumptions"],
          .warnings = summary["warnings"]};
}

}  // namespace racktwin::plan
