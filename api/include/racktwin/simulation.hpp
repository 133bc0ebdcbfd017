#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "racktwin/quantity.hpp"
#include "racktwin/scenario.hpp"

namespace racktwin {

struct Step {
  Seconds time;
  Seconds likely_least;  // Nine measured runs in ten fell between these.
  Seconds likely_most;
  std::string bottleneck;
  bool fits_memory = true;
  std::optional<Bytes> peak_memory;  // Of the fullest GPU.
  std::optional<double> mfu;
};

/// One step of a job alone on its cluster, without faults, the scheduler or the facility. `job` is its name or
/// position, and by default the first.
[[nodiscard]] RACKTWIN_API Step predict_step(const Scenario& scenario, const std::string& job = "");

using Progress = std::function<void(int done, int total)>;

/// Each output is written only if it has a path. None replaces an input, or a file that racktwin did not write.
struct SimulationOptions {
  std::string result_folder;
  std::string chakra_folder;
  std::string metrics_file;
  Seconds metrics_step{60};
  int metrics_gpus = 0;      // That get a series each, in place of their mean.
  bool sensitivity = false;  // Adds to the JSON what twice of each resource would buy.
  Progress progress;         // Told of the jobs that have ended.
};

struct JobResult {
  std::string name;
  int gpus = 0;
  bool is_logged = false;
  Seconds wait;
  Seconds duration;
  std::optional<Step> step;  // Unless only its length is known.
};

struct FigureValue {
  std::string key;  // In the JSON. It ends in the unit of `value`, which is dollars under `cost`.
  std::string label;
  double value = 0;
  std::string spoken;  // As in "4.63 GWh".
};

struct Result {
  std::string name;
  std::vector<std::string> infeasible_because;
  std::vector<std::string> warnings;
  Seconds duration;
  std::vector<JobResult> jobs;
  Joules energy;
  Watts design_power;
  Kilograms carbon;
  Dollars purchase_price;
  Dollars cost;
  std::vector<FigureValue> figures;  // Those and the other totals.
  std::string json;                  // What `run --json` prints.

  [[nodiscard]] bool is_feasible() const { return infeasible_because.empty(); }
};

[[nodiscard]] RACKTWIN_API Result simulate(const Scenario& scenario, const SimulationOptions& options = {});

}  // namespace racktwin
