#include "sim/result/job_summary.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/text.hpp"
#include "sim/result/bottleneck.hpp"
#include "sim/result/confidence.hpp"
#include "workloads/fit_advice.hpp"
#include "workloads/memory.hpp"

namespace racktwin::sim {
namespace {

using core::Json;

Json summarise_step(const StepOutcome& step, const Confidence& confidence) {
  Json breakdown;
  for (int activity = 0; activity < workloads::activity_count; ++activity) {
    breakdown[core::name_of(static_cast<workloads::Activity>(activity))] = step.split.by_activity[activity].value();
  }
  const Bottleneck bottleneck = find_bottleneck(step);
  return {{"step_time_s", step.time.value()},
          {"step_time_band_s",
           {{"low", confidence.low * step.time.value()}, {"high", confidence.high * step.time.value()}}},
          {"step_breakdown_s", breakdown},
          {"bottleneck", bottleneck.sentence},
          {"bottleneck_kind", core::name_of(bottleneck.activity)}};
}

Json summarise_memory(const Job& job, Bytes capacity, std::vector<std::string>& warnings) {
  const auto stages = workloads::memory_by_stage(job.training);
  const Bytes peak = workloads::peak(stages);
  Json memory{{"peak_memory_bytes", std::llround(peak.value())},
              {"memory_capacity_bytes", std::llround(capacity.value())},
              {"fits_memory", peak <= capacity}};
  const auto whole = [](Bytes size) { return std::llround(size.value()); };
  for (const auto& stage : stages) {
    memory["memory_by_stage"].push_back({{"layers", stage.layers},
                                         {"weights_bytes", whole(stage.weights)},
                                         {"gradients_bytes", whole(stage.gradients)},
                                         {"optimizer_bytes", whole(stage.optimizer)},
                                         {"activations_bytes", whole(stage.activations)},
                                         {"logits_bytes", whole(stage.logits)},
                                         {"buffers_bytes", whole(stage.buffers)},
                                         {"reserve_bytes", whole(stage.reserve)}});
  }
  if (peak <= capacity) return memory;
  const auto ways = workloads::ways_to_fit(job.training, capacity);
  memory["ways_to_fit"] = ways;
  warnings.push_back(workloads::describe_misfit(job.name, peak, capacity, ways));
  return memory;
}

Json summarise_training(const Job& job, Seconds step, const topology::Gpu& gpu) {
  const workloads::Training& training = job.training;
  const auto& layout = training.parallelism;
  return {{"model", training.model.name},
          {"parameters", workloads::parameters(training.model)},
          {"active_parameters", workloads::active_parameters(training.model)},
          {"software", training.software.name},
          {"precision", core::name_of(training.precision)},
          {"parallelism",
           {{"tensor", layout.tensor},
            {"pipeline", layout.pipeline},
            {"virtual_stages", training.virtual_stages()},
            {"context", layout.context},
            {"expert", layout.expert},
            {"data", training.data_parallel()},
            {"zero", layout.zero}}},
          {"microbatches", training.microbatches()},
          {"tokens", job.step_count() * training.tokens_per_step()},
          {"flops", job.step_count() * training.model_flops().value()},
          {"tokens_per_s", training.tokens_per_step() / step.value()},
          {"samples_per_s", training.global_batch() / step.value()},
          {"mfu", training.model_flops() / (step * gpu.peak.of(training.precision) * training.gpus)}};
}

}  // namespace

Json summarise_job(const Scenario& scenario, const Job& job, const JobRecord& record,
                   std::vector<std::string>& warnings) {
  const Seconds duration = record.end - record.start;
  Json summary{{"name", job.name},
               {"gpus", *job.gpus},
               {"start_s", record.start.value()},
               {"wait_s", (record.start - job.submit).value()},
               {"duration_s", duration.value()},
               {"goodput", 1 - record.stopped / std::max(duration, Seconds(1e-9))},
               {"failures", 0},
               {"gpu_mean_w", (record.gpu_energy / std::max(duration, Seconds(1e-9))).value() / *job.gpus},
               {"fits_memory", true}};
  if (!record.step) return summary;
  const Confidence confidence = confidence_in(job, scenario.cluster);
  summary["steps"] = job.step_count();
  summary.update(summarise_step(*record.step, confidence));
  if (job.trace && job.trace->recorded_step_time() > Seconds{})
    summary["recorded_step_time_s"] = job.trace->recorded_step_time().value();
  if (!job.model) return summary;
  summary.update(summarise_training(job, record.step->time, scenario.cluster.node.gpu));
  summary.update(summarise_memory(job, scenario.cluster.node.gpu.memory, warnings));
  if (!confidence.extrapolations.empty()) {
    warnings.push_back(fmt::format("{} is outside the validated range, so its error band may be too narrow: {}",
                                   job.name, core::join(confidence.extrapolations, "; ")));
  }
  return summary;
}

}  // namespace racktwin::sim
