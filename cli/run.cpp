#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "cli/load.hpp"
#include "cli/operations_text.hpp"
#include "cli/progress.hpp"
#include "cli/summary_text.hpp"
#include "cli/terminal.hpp"
#include "core/spoken.hpp"
#include "racktwin/simulation.hpp"

namespace racktwin::cli {
namespace {

/// A log's jobs are told by their waits, and not one by one.
std::string result_text(const Result& result) {
  core::Json summary = core::Json::parse(result.json);
  core::Json& jobs = summary["jobs"];
  jobs.erase(jobs.begin() + std::ranges::count(result.jobs, false, &JobResult::is_logged), jobs.end());
  return summary_text(summary) + operations_text(summary);
}

}  // namespace

ExitStatus run(const RunOptions& options) {
  const SimulationOptions outputs{
      .result_folder = options.out,
      .chakra_folder = options.chakra,
      .metrics_file = options.metrics,
      .metrics_step = for_flag("--metrics-step", [&] { return core::parse<Seconds>(options.metrics_step); }),
      .metrics_gpus = options.metrics_gpus,
      .sensitivity = options.sensitivity,
      .progress = progress_on_stderr(options.progress)};
  const Result result = simulate(open_scenario(options.scenario), outputs);
  print(options.scenario.json ? result.json : result_text(result));
  warn(result.warnings);
  return result.is_feasible() ? done : infeasible;
}

ExitStatus check(const ScenarioOptions& options) {
  const auto warnings = open_scenario(options).check();
  print(options.json
            ? core::to_text({{"valid", true}, {"warnings", warnings}})
            : fmt::format("{}: no errors, {}\n", options.path, core::counted(std::ssize(warnings), "warning")));
  warn(warnings);
  return done;
}

}  // namespace racktwin::cli
