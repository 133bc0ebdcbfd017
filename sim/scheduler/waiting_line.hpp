#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "sim/scheduler/roster.hpp"

namespace racktwin::sim {

/// The waiting jobs: by priority, then by their tenants' use of their shares, then by submission.
class WaitingLine {
 public:
  enum class Verdict { started, pass_over, stop_tenant, stop };

  WaitingLine(const Roster& roster, const SchedulerRules& rules)
      : roster_(roster), rules_(rules), accounts_(roster.tenants.size()) {}

  void add(int job);

  /// Offers the jobs in order, and drops those that start. Jobs that `consider` adds wait for the next call.
  void offer(Seconds now, const std::function<Verdict(int job)>& consider);

  /// A tenant takes GPUs or, with a negative count, gives them back.
  void charge(int tenant, int gpus, Seconds now);
  [[nodiscard]] int quota_left(int tenant) const {
    return roster_.tenants[tenant].quota.value_or(1 << 30) - accounts_[tenant].held;
  }

  [[nodiscard]] int jobs() const { return jobs_; }
  [[nodiscard]] std::int64_t gpus() const { return gpus_; }

 private:
  struct Place {
    double rank;  // Minus the priority.
    Seconds submit;
    int job;
    auto operator<=>(const Place&) const = default;
  };
  struct Account {
    int held = 0;
    Seconds used;  // GPU time, decayed.
    Seconds updated;
  };

  [[nodiscard]] double usage(int tenant, Seconds now);

  const Roster& roster_;
  const SchedulerRules& rules_;
  std::vector<Account> accounts_;
  /// Jobs of one lane keep their order among themselves. A tenant has its own under fair share or a quota, and a pool
  /// has its own, so that what holds one up does not hide the others' jobs.
  std::map<std::pair<int, int>, std::set<Place>> lanes_;
  std::vector<int> added_;
  int jobs_ = 0;
  std::int64_t gpus_ = 0;
};

}  // namespace racktwin::sim
