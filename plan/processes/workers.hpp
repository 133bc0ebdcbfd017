#pragma once

#include <array>
#include <csignal>
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace racktwin::plan {

/// Thrown after Ctrl-C or SIGTERM, once what was started has been stopped.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

/// While one exists, SIGINT, SIGTERM and SIGHUP only make `check` throw.
class InterruptGuard {
 public:
  InterruptGuard();
  InterruptGuard(const InterruptGuard&) = delete;
  InterruptGuard& operator=(const InterruptGuard&) = delete;
  ~InterruptGuard();

  static void check();

 private:
  std::array<struct sigaction, 3> previous_{};
};

/// What a task returned, or why it did not.
struct TaskResult {
  std::string output;
  std::string failure;
  bool lacked_memory = false;  // Also if it was killed, which is how Linux and Slurm enforce a limit.
};

/// An answer that is drawn from all the tasks would be wrong without those that did not fit on this machine.
enum class OnLackOfMemory { fail_all, fail_task };

using Progress = std::function<void(int done, int total)>;

/// The cores that this process may use.
[[nodiscard]] int available_cores();

/// Runs each task in a forked child, so that a crash costs that task alone and none sees another's engine. `collect`
/// runs in the parent, in the order in which they end.
void run_in_workers(const std::vector<int>& tasks, int workers, const std::function<std::string(int task)>& work,
                    const std::function<void(int task, TaskResult)>& collect,
                    OnLackOfMemory on_lack = OnLackOfMemory::fail_all);

/// One task in a child. `watch` is called several times a second; if it throws, the child is killed.
[[nodiscard]] TaskResult run_in_child(const std::function<std::string()>& work, const std::function<void()>& watch);

/// `value_at(0)` to `value_at(count - 1)`, dealt to a number of children that does not depend on `workers`, so
/// that no value does. One that fails is computed again in this process, so that its error is thrown with its own type
/// and place.
[[nodiscard]] std::vector<double> tabulate_in_workers(int count, int workers,
                                                      const std::function<double(int)>& value_at);

}  // namespace racktwin::plan
