#pragma once

#include <memory>
#include <string>
#include <vector>

#include "sim/kinds/serving/served.hpp"
#include "sim/work/model_work.hpp"
#include "workloads/serving/serving.hpp"

namespace racktwin::sim {

/// Replicas of a model that answer requests. The whole run is one phase, whose load rises and falls.
class ServingWork : public ModelWork {
 public:
  static core::Names words() { return {"serving"}; }
  [[nodiscard]] std::string usual_stack(const core::Node& written) const override;
  [[nodiscard]] core::Names shared_keys(const std::string& word) const override;
  void declare_own(core::Settings& settings) override { declare(settings, serving_); }
  void complete(Completion& job) override;

  [[nodiscard]] StepOutcome simulate(const Venue& venue, const std::vector<int>& placement) const override;
  void group(Placement& placement) const override;
  [[nodiscard]] int replica_gpus() const override { return own_layout().gpus(); }
  [[nodiscard]] std::optional<Annex> annex() const override;
  std::vector<core::Conflict> join(const Grounds& other, bool is_annex) override;
  [[nodiscard]] OnFault on_fault() const override { return OnFault::carries_on; }

  [[nodiscard]] Confidence confidence(const topology::Gpu& gpu) const override;
  void summarise(const StepOutcome& run, const topology::Node& node, core::Json& summary, Notes& notes) const override;
  void rate(const StepOutcome& run, const JobFootprint& footprint, core::Json& summary) const override;
  void foresee(const topology::Gpu& gpu, Notes& notes) const override;
  void doubt(const topology::Node& node, Doubts& doubts) const override;

  [[nodiscard]] std::vector<Assumption> assumptions() const override {
    return is_annex_ ? std::vector<Assumption>{} : ModelWork::assumptions();
  }

  [[nodiscard]] const workloads::Serving& serving() const { return serving_; }

 private:
  /// Of the workers that answer, or in an annex of the others.
  [[nodiscard]] workloads::WorkerLayout own_layout() const;
  void serve_as_stored(Completion& job);
  void check_replicas(Completion& job) const;
  void check_features(Completion& job) const;
  void summarise_memory(const Served& served, core::Json& summary, Notes& notes) const;

  workloads::Serving serving_;
  std::shared_ptr<const Grounds> other_pool_;
  bool is_annex_ = false;
};

}  // namespace racktwin::sim
