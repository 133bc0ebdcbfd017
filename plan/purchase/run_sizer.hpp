#pragma once

#include <map>

#include "plan/purchase/trial_result.hpp"
#include "plan/purchase/wanted.hpp"

namespace racktwin::plan {

/// One run of a job that ends, at one size.
struct SizedRun : TrialResult {
  Seconds expected;
  Seconds booked;  // What the timetable leaves for it.
  double goodput = 1;
  double tokens = 0;

  [[nodiscard]] Seconds gpu_time() const { return held * expected; }
};

/// Finds the sizes at which a job meets its deadline on one kind of hardware. Each size is searched and run once.
class RunSizer {
 public:
  RunSizer(core::Node document, topology::Node node, Wanted wanted, const Goals& goals);

  /// Those on the way to the smallest. They do not depend on any cluster's size.
  [[nodiscard]] const std::vector<const SizedRun*>& thrifty() const { return thrifty_; }
  /// With the largest that fit so many GPUs, and half as many.
  [[nodiscard]] std::vector<const SizedRun*> up_to(int gpus);

  [[nodiscard]] const Wanted& wanted() const { return wanted_; }
  /// Why there is no thrifty one.
  [[nodiscard]] std::string objection() const;

 private:
  [[nodiscard]] const core::Node& job() const { return document_.find("jobs")->children[wanted_.index]; }
  [[nodiscard]] std::optional<int> batch_at(int gpus) const;
  [[nodiscard]] int divisible_size(double least) const;
  [[nodiscard]] double first_guess() const;
  [[nodiscard]] bool is_on_time(const SizedRun* run) const;
  void approach_deadline();
  const SizedRun* run_at(int gpus);
  [[nodiscard]] SizedRun simulate(int gpus) const;

  core::Node document_;
  topology::Node node_;
  Wanted wanted_;
  const Goals& goals_;
  std::vector<int> sizes_;
  std::map<int, std::optional<SizedRun>> runs_;
  std::vector<const SizedRun*> thrifty_;
  std::string last_fault_;
};

}  // namespace racktwin::plan
