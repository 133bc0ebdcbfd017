#pragma once

#include <functional>
#include <string>
#include <vector>

#include "harness/options.hpp"
#include "harness/sweeps.hpp"

namespace racktwin::bench {

/// One row of the measurements file.
struct Measurement {
  std::string kind;     // gemm, memory, collective, power, and so on.
  std::string variant;  // A precision, an access pattern, an operation or a phase.
  Shape shape{};
  std::size_t bytes = 0;
  int gpus = 1;
  int nodes = 1;
  Timing timing{};
  double watts = 0;
  std::string throttled{};  // The reason, where the device slowed itself for anything but its power limit.
};

/// Thrown by a task whose result was wrong. Its row is left out, and the file says so.
struct WrongResult {};

/// Runs a list of measurements with progress. The file is replaced whole after each one, so an interrupted or
/// killed run keeps what it has.
class Session {
 public:
  /// A task fills in the row's timing or watts, or returns false where the device cannot do it.
  using Task = std::function<bool(Measurement&, const StoppingRule&)>;

  /// Without `writes`, as on all ranks but one, it only takes part.
  explicit Session(Options options, bool writes = true) : options_(std::move(options)), writes_(writes) {}

  void describe(const std::string& key, const std::string& value);
  /// Says on stderr and in the file that a part is left out.
  void skip(const std::string& what, const std::string& why);
  void add(Measurement row, Task task) { tasks_.emplace_back(std::move(row), std::move(task)); }

  /// Called after each task that gave a row, with the time at which it began.
  std::function<void(Measurement&, std::chrono::steady_clock::time_point)> annotate;

  /// Throws if it was interrupted or a result was wrong, once the file is written.
  void run();

 private:
  void save(bool complete) const;
  void show_progress(std::size_t done, const Measurement& next) const;

  Options options_;
  bool writes_;
  std::string notes_;
  std::string rows_;
  std::vector<std::pair<Measurement, Task>> tasks_;
};

}  // namespace racktwin::bench
