#pragma once

#include <functional>
#include <string>
#include <variant>
#include <vector>

#include "racktwin/scenario.hpp"
#include "racktwin/simulation.hpp"

// Sweeps and plans fork a child for each run. Ctrl-C stops them with an exception.
namespace racktwin {

/// The cores that this process may use.
[[nodiscard]] RACKTWIN_API int available_cores();

struct Table {
  using Cell = std::variant<std::monostate, bool, double, std::string>;

  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
};

struct SweepOptions {
  std::string folder;             // Holds results.csv and the finished runs, so the same call resumes.
  std::vector<std::string> vary;  // As in "cluster.nodes=8..64:8".
  int replicas = 0;               // Seeds for each point; 0 for the scenario's own number.
  int workers = available_cores();
  Progress progress;

  std::string slurm_program;  // If given, the runs are Slurm tasks of this `racktwin`.
  std::vector<std::string> sbatch_options;
  int points_per_task = 0;
};

struct SweepResult {
  Table table;     // As results.csv: the varied keys, `status`, `reason` and the figures.
  int varied = 0;  // Its first so many columns.
  int replicas = 1;
  int reused = 0;  // Runs that an earlier call had finished.
  int ok = 0;
  int infeasible = 0;
  int invalid = 0;
  int failed = 0;
  std::vector<std::string> warnings;
  std::string json;  // What `sweep --json` prints.
};

[[nodiscard]] RACKTWIN_API SweepResult run_sweep(const std::vector<Scenario>& scenarios, const SweepOptions& options);

struct PlanOptions {
  std::string folder;  // For the report, the table and the designs; none are written without it.
  int workers = available_cores();
  Progress progress;
};

struct PlanResult {
  bool is_feasible = false;
  std::string verdict;
  std::vector<std::string> reasons;
  std::string layout;  // Of the best design, if it trains.
  int evaluated = 0;
  int within_limits = 0;
  Table front;       // The designs that no other beats in everything, the best first; or a growth plan's stages.
  std::string json;  // What `plan --json` prints.
};

/// The scenario has a `plan` block.
[[nodiscard]] RACKTWIN_API PlanResult plan_capacity(const Scenario& scenario, const PlanOptions& options = {});

}  // namespace racktwin
