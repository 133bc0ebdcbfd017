#pragma once

#include <optional>
#include <string>
#include <vector>

#include "sim/kinds/training/training_work.hpp"
#include "workloads/reinforcement/rollout.hpp"

namespace racktwin::sim {

/// Reinforcement learning. A step samples answers, scores them, trains on them and hands the engines the new weights.
/// `training` is one update by the trainer's GPUs, which come first in the job's placement.
class ReinforcementWork : public TrainingWork {
 public:
  static core::Names words() { return {"rl"}; }
  [[nodiscard]] bool is_meant(const core::Node& /*written*/) const override { return true; }
  [[nodiscard]] std::string usual_stack(const core::Node& /*written*/) const override { return ""; }
  [[nodiscard]] core::Names shared_keys(const std::string& word) const override;
  void declare_own(core::Settings& settings) override;
  void complete(Completion& job) override;

  [[nodiscard]] double step_count() const override { return length_.stated_steps(); }
  [[nodiscard]] StepOutcome simulate(const Venue& venue, const std::vector<int>& placement) const override;
  [[nodiscard]] std::optional<Bytes> state() const override { return trained_models() * state_of(training); }
  [[nodiscard]] Bytes update() const override { return {}; }
  [[nodiscard]] int size_step() const override { return 0; }

  [[nodiscard]] Trained trained() const override;
  [[nodiscard]] Confidence confidence(const topology::Gpu& gpu) const override;
  void summarise(const StepOutcome& step, const topology::Node& node, core::Json& summary, Notes& notes) const override;
  void foresee(const topology::Gpu& gpu, Notes& notes) const override;
  [[nodiscard]] std::vector<Assumption> assumptions() const override;

  [[nodiscard]] const workloads::Rollout& rollout() const { return *rollout_; }

 private:
  /// Of one step.
  struct Phases {
    Seconds sampling;
    Seconds tools;
    Seconds log_probabilities;
    Seconds training;
    Seconds weights;
    Bytes sampler_needs;  // Of a GPU, for the longest answer.
  };

  [[nodiscard]] std::vector<Stint> stints() const override { return {{training, step_count() * updates()}}; }
  [[nodiscard]] double updates() const { return rollout_->answers() / training.global_batch(); }
  /// PPO's critic is taken to be as large as the policy.
  [[nodiscard]] int trained_models() const { return algorithm_ == workloads::PolicyAlgorithm::ppo ? 2 : 1; }
  [[nodiscard]] int all_gpus() const { return training.gpus + rollout_->gpus.value_or(0); }

  bool check_rollout(Completion& job) const;
  void shape_batch(Completion& job);
  [[nodiscard]] StepOutcome sample(const Venue& venue, const std::vector<int>& placement) const;
  [[nodiscard]] StepOutcome move_weights(const Venue& venue, const std::vector<int>& placement) const;

  std::optional<workloads::Rollout> rollout_;
  workloads::PolicyAlgorithm algorithm_ = workloads::PolicyAlgorithm::grpo;
  bool has_reference_ = true;
};

}  // namespace racktwin::sim
