#include "plan/batch/slurm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <thread>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/files/file.hpp"
#include "core/files/installation.hpp"
#include "core/text.hpp"
#include "plan/batch/command.hpp"
#include "plan/batch/run_store.hpp"
#include "plan/layout/auto_layout.hpp"

namespace racktwin::plan {
namespace {

namespace fs = std::filesystem;

constexpr int most_submissions = 3;  // Of one point.
constexpr int usual_tasks = 200;     // A run takes less time than Slurm needs to start a task.
constexpr int most_silent_polls = 30;

/// What a Slurm command printed. Its failure is an exception with that text.
std::string ask_slurm(const std::vector<std::string>& words) {
  const auto [succeeded, output] = run_command(words);
  if (succeeded) return output;
  InterruptGuard::check();
  throw std::runtime_error(fmt::format("{} failed: {}; check that Slurm works here, or use --executor local",
                                       words.front(), core::trim(output)));
}

int largest_array() {
  for (const auto& line : core::split(ask_slurm({"scontrol", "show", "config"}), '\n')) {
    if (const auto size = line.starts_with("MaxArraySize") ? core::to_number(core::words(line).back()) : std::nullopt;
        size >= 1)
      return static_cast<int>(*size);
  }
  throw std::runtime_error("this Slurm allows no job arrays (MaxArraySize); use --executor local inside an allocation");
}

class SlurmSweep {
 public:
  SlurmSweep(const Space& space, const SweepSetup& setup)
      : space_(space),
        setup_(setup),
        folder_(fs::canonical(setup.folder)),
        name_("racktwin-" + digest(folder_)),
        outcome_{std::vector<Row>(space.size())} {}

  SweepOutcome run() && {
    const InterruptGuard guard;
    const int array_size = largest_array();
    cancel();  // What a killed sweep left in the queue.
    find_unfinished();
    try {
      for (int round = 0; round < most_submissions && !awaited_.empty(); ++round) {
        submit(array_size);
        follow();
      }
    } catch (...) {
      std::ignore = run_command({"scancel", "--me", "--name=" + name_});
      throw;
    }
    for (const auto& [point, path] : awaited_)
      outcome_.rows[point] = {
          Status::failed, fmt::format("Slurm lost it {} times; see the logs in the folder slurm", most_submissions)};
    return std::move(outcome_);
  }

 private:
  void cancel() const { ask_slurm({"scancel", "--me", "--name=" + name_}); }

  void find_unfinished() {
    const RunStore store(folder_, setup_.program);
    run_in_workers(
        core::sequence(space_.size()), setup_.workers,
        [&](int point) {
          return encode(row_or_reason([&] {
            const core::Node document = space_.document(point);
            return Row{.reason = store.path_of(document, open_layouts(document, false))};
          }));
        },
        [&](int point, const TaskResult& result) {
          const Row& row = outcome_.rows[point] =
              decode_row(result.output).value_or(Row{Status::failed, result.failure});
          if (row.status == Status::ok) awaited_[point] = row.reason;
        },
        OnLackOfMemory::fail_task);
    outcome_.reused = collect();
  }

  /// Returns how many have come in.
  int collect() {
    const auto count = std::erase_if(awaited_, [&](const auto& entry) {
      const auto row = RunStore::load(entry.second);
      if (row) outcome_.rows[entry.first] = *row;
      return row.has_value();
    });
    setup_.progress(space_.size() - core::count_of(awaited_), space_.size());
    return static_cast<int>(count);
  }

  void submit(int array_size) const {
    const int each =
        setup_.points_per_task > 0 ? setup_.points_per_task : core::divide_up(core::count_of(awaited_), usual_tasks);
    std::string lines;
    for (int listed = 0; const auto& [point, path] : awaited_)
      lines += fmt::format("{}{}", point, ++listed % each == 0 ? '\n' : ' ');
    core::write_file(folder_ + "/slurm/tasks.txt", lines);
    core::write_file(folder_ + "/slurm/space.json", to_stored(space_));
    core::write_file(
        folder_ + "/slurm/task.sh",
        fmt::format("#!/bin/sh\nexec {} sweep-task {} $(($1 + SLURM_ARRAY_TASK_ID)) >$SLURM_JOB_ID.log 2>&1\n",
                    shell_quoted(setup_.program), shell_quoted(folder_)));
    const int tasks = core::divide_up(core::count_of(awaited_), each);
    for (int first = 0; first < tasks; first += array_size) {
      InterruptGuard::check();
      // The script keeps its own log, since Slurm would expand a % in the folder's name.
      core::Names words{"sbatch", "--output=/dev/null"};
      words.insert(words.end(), setup_.sbatch_options.begin(), setup_.sbatch_options.end());
      words.insert(words.end(), {"--job-name=" + name_, fmt::format("--chdir={}/slurm", folder_),
                                 fmt::format("--array=0-{}", std::min(array_size, tasks - first) - 1),
                                 folder_ + "/slurm/task.sh", std::to_string(first)});
      ask_slurm(words);
    }
  }

  /// A busy controller may fail to answer for a while.
  void follow() {
    for (int polls = 0, silent = 0; !awaited_.empty(); ++polls) {
      for (int tenths = 0; tenths < std::min(5 + polls, 100); ++tenths) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        InterruptGuard::check();
      }
      bool queued = true;
      try {
        queued = !core::trim(ask_slurm({"squeue", "--me", "--noheader", "--format=%i", "--name=" + name_})).empty();
        silent = 0;
      } catch (const Interrupted&) {
        throw;
      } catch (const std::runtime_error&) {
        if (++silent == most_silent_polls) throw;
      }
      collect();
      if (!queued) return;
    }
  }

  const Space& space_;
  const SweepSetup& setup_;
  std::string folder_;
  std::string name_;  // Of its jobs.
  SweepOutcome outcome_;
  std::map<int, std::string> awaited_;  // Where each unfinished point's row will be.
};

}  // namespace

SweepOutcome run_on_slurm(const Space& space, const SweepSetup& setup) { return SlurmSweep(space, setup).run(); }

void run_slurm_task(const std::string& folder, int task) {
  const Space space = load_space(folder + "/slurm/space.json");
  const RunStore store(folder, core::running_binary());
  std::vector<int> points;
  for (const auto& word : core::words(core::split(core::read_text(folder + "/slurm/tasks.txt"), '\n').at(task)))
    points.push_back(std::stoi(word));
  fs::current_path(space.directory);
  run_in_workers(
      points, 1,
      [&](int point) {
        bool reused = false;
        return store.run(space.document(point), reused).reason;
      },
      [](int point, const TaskResult& result) {
        fmt::print("row {}: {}{}\n", point + 1, result.output, result.failure);
      },
      OnLackOfMemory::fail_task);
}

std::string shell_quoted(const std::string& text) { return "'" + core::replace_all(text, "'", "'\\''") + "'"; }

}  // namespace racktwin::plan
