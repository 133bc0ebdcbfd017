#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/files/installation.hpp"
#include "plan/batch/axes.hpp"
#include "plan/batch/results_table.hpp"
#include "plan/processes/workers.hpp"

namespace racktwin::plan {

enum class Executor { local, slurm };
inline core::Names names(Executor /*unused*/) { return {"local", "slurm"}; }

struct Sweep {
  Space space;  // With replicas, its last axis is the seed.
  int replicas = 1;
};

/// The documents' `sweep` blocks, which must agree, and the axes from flags, which replace a block's for the same key.
[[nodiscard]] Sweep make_sweep(std::vector<core::Node> documents, const std::vector<Axis>& from_flags,
                               std::optional<int> replicas);

struct SweepSetup {
  std::string folder;
  int workers = 1;
  Executor executor = Executor::local;
  std::string program = core::running_binary();  // Whose runs are stored. Slurm's tasks start it.
  std::vector<std::string> sbatch_options;
  int points_per_task = 0;  // Under Slurm; 0 to choose.
  Progress progress = [](int /*done*/, int /*total*/) {};
};

struct SweepOutcome {
  std::vector<Row> rows;
  int reused = 0;  // Runs that an earlier call had finished.
};

/// Runs what the folder does not hold yet, and then writes `results.csv` and, with replicas, `intervals.csv`.
SweepOutcome run_sweep(const Sweep& sweep, const SweepSetup& setup);

}  // namespace racktwin::plan
