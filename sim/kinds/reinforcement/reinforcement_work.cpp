#include "sim/kinds/reinforcement/reinforcement_work.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "workloads/serving/inference.hpp"
#include "workloads/training/layout_rules.hpp"
#include "workloads/training/memory.hpp"

namespace racktwin::sim {
namespace {

void check_samplers_fit(Bytes needs, Bytes capacity, Notes& notes) {
  if (needs <= capacity) return;
  notes.rule_out(fmt::format("{} does not fit: to sample it needs {} of a GPU's {}. Raise rollout.parallelism.tensor",
                             notes.job, core::spoken(needs), core::spoken(capacity)));
}

}  // namespace

core::Names ReinforcementWork::shared_keys(const std::string& /*word*/) const {
  return {"model",     "steps",           "software",         "parallelism", "batch",  "precision",
          "recompute", "recompute_share", "expert_imbalance", "optimizer",   "offload"};
}

void ReinforcementWork::declare_own(core::Settings& settings) {
  settings.add("rollout", rollout_, "Reinforcement learning: the answers of a step, and the engines that sample them.");
  settings.add("algorithm", algorithm_, "Reinforcement learning: `ppo` also trains a critic of the policy's size.");
  settings.add("reference", has_reference_, "Reinforcement learning: a frozen copy also scores each answer.");
}

bool ReinforcementWork::check_rollout(Completion& job) const {
  const workloads::Rollout& rollout = *rollout_;
  const std::size_t before = job.found.size();
  if (!training.model.generates()) job.refuse("model", "writes no text; choose a language model");
  if (rollout.answers() * rollout.in_flight() > workloads::most_answers)
    job.refuse("rollout", "has more than the limit of a million answers in flight; give fewer");
  if (rollout.max_tokens && *rollout.max_tokens < rollout.input_tokens + rollout.output_tokens)
    job.refuse("rollout.max_tokens", "is less than a prompt and the mean answer together; raise it");
  if (rollout.gpus >= job.gpus)
    job.refuse("rollout.gpus", fmt::format("leaves none of the job's {} GPUs to train; give fewer", job.gpus));
  if (rollout.staleness > 0 && !rollout.gpus)
    job.refuse("rollout.staleness", "needs GPUs that only sample; give rollout.gpus, or remove it");
  if (training.batch.global > rollout.answers())
    job.refuse("batch.global", "is more than the answers of a step; give at most prompts x samples");
  job.refuse_written("batch.", {"micro", "sequence_length"}, "follows from the rollout; remove it");
  if (rollout.precision) job.require_format(*rollout.precision, "rollout.precision");
  return job.found.size() == before;
}

/// Answers are packed into micro-batches of about the longest one's length, and of less where that does not fit.
void ReinforcementWork::shape_batch(Completion& job) {
  const workloads::Rollout& rollout = *rollout_;
  workloads::Batch& batch = training.batch;
  const int multiple = 2 * training.parallelism.tensor * training.parallelism.context;
  batch.sequence_length = core::divide_up(rollout.input_tokens + rollout.output_tokens, multiple) * multiple;
  batch.global = batch.global.value_or(static_cast<int>(rollout.answers()));
  batch.micro = 1;
  for (const auto& [key, message] : workloads::conflicts(training)) job.refuse(key, message);
  if (!job.found.empty()) return;

  const auto fits = [&] {
    return workloads::peak(workloads::memory_by_stage(training)) <= job.cluster.node.gpu.memory;
  };
  int packed = 1;
  for (const int micro : workloads::divisors(*batch.global / training.data_parallel())) {
    if (1.0 * micro * batch.sequence_length > rollout.max_tokens.value_or(0)) break;
    batch.micro = micro;
    if (workloads::conflicts(training).empty() && fits()) packed = micro;
  }
  batch.micro = packed;
}

void ReinforcementWork::complete(Completion& job) {
  if (!job.shared.model) job.refuse("model", "is missing; name the model to train");
  if (!rollout_)
    job.refuse("rollout",
               "is missing; add it, as in {prompts: 64, samples: 16, input_tokens: 200, output_tokens: 2000}");
  if (!job.shared.model || !rollout_ || !take_training(job) || !check_rollout(job)) return;

  rollout_->software.serving.settle_limits(job.cluster.node.gpu.name, job.cluster.node.gpu.memory);
  training.model.prediction_layers = 0;
  training.gpus -= rollout_->gpus.value_or(0);
  settle_defaults(job);
  shape_batch(job);
  for (const auto& [key, message] : conflicts(workloads::samplers_of(*rollout_, training)))
    job.refuse(key.starts_with("parallelism") ? "rollout." + key : key, message);
}

Trained ReinforcementWork::trained() const {
  const double all_updates = step_count() * updates();
  return {all_updates * training.tokens_per_step(), all_updates * training.model_flops()};
}

Confidence ReinforcementWork::confidence(const topology::Gpu& gpu) const {
  workloads::Training uncalibrated = training;
  uncalibrated.software.measured.reset();
  Confidence known = compare_with("reinforcement", uncalibrated, gpu, all_gpus());
  known.note(algorithm_ == workloads::PolicyAlgorithm::ppo, "PPO");
  return known;
}

void ReinforcementWork::foresee(const topology::Gpu& gpu, Notes& notes) const {
  TrainingWork::foresee(gpu, notes);
  const workloads::Workers samplers = workloads::samplers_of(*rollout_, training);
  check_samplers_fit(workloads::Inference(samplers.job, samplers.serving).least_memory({}), gpu.memory, notes);
}

void ReinforcementWork::summarise(const StepOutcome& step, const topology::Node& node, core::Json& summary,
                                  Notes& notes) const {
  summarise_model(rollout_->staleness > 0, summary);
  summarise_training(step_count() * step.time, all_gpus(), node.gpu, summary, notes);

  const auto& phases = std::any_cast<const Phases&>(step.detail);
  check_samplers_fit(phases.sampler_needs, node.gpu.memory, notes);
  if (phases.sampler_needs > Bytes(summary["peak_memory_bytes"].get<double>()))
    summary.update(memory_verdict(phases.sampler_needs, node.gpu.memory));

  summary["phases_s"] = {{"sampling", phases.sampling.value()},
                         {"tools", phases.tools.value()},
                         {"log_probabilities", phases.log_probabilities.value()},
                         {"training", phases.training.value()},
                         {"weights", phases.weights.value()}};
  summary["idle_share"] = step.split[workloads::Activity::rank_wait] / step.time;

  const Seconds sampling = phases.sampling + phases.tools;
  const Seconds learning = phases.log_probabilities + phases.training;
  summary["bottleneck"] =
      sampling > learning
          ? fmt::format("sampling takes {} of the step; cut the longest answers, or give it more GPUs and staleness.",
                        core::percent(sampling / step.time))
          : fmt::format("scoring and training take {} of the step; give the trainer more GPUs or a better layout.",
                        core::percent(learning / step.time));
}

std::vector<Assumption> ReinforcementWork::assumptions() const {
  std::vector<Assumption> all = TrainingWork::assumptions();
  std::erase_if(all, [](const Assumption& each) { return each.key == "batch.sequence_length"; });
  all.push_back({"rollout.spread", core::three_figures(rollout_->spread), doubt_of_a_choice,
                 "The longest answer sets the pace of sampling."});
  all.push_back({"rollout.tool_time", core::spoken(rollout_->tool_time), doubt_of_a_stack,
                 "Tools and reward models lengthen each rollout."});
  if (!rollout_->gpus) {
    all.push_back({"rollout.switch_time", core::spoken(rollout_->switch_time), doubt_of_a_stack,
                   "Trainer and engines take turns at the GPUs' memory."});
  }
  return all;
}

}  // namespace racktwin::sim
