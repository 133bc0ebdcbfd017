#include "racktwin/batch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <string_view>
#include <unordered_map>

#include "api/access.hpp"
#include "core/arithmetic.hpp"
#include "core/outputs/output_folder.hpp"
#include "core/text.hpp"
#include "plan/batch/figures.hpp"
#include "plan/batch/sweep.hpp"
#include "plan/make_plan.hpp"
#include "plan/report/report.hpp"

namespace racktwin {
namespace {

using plan::Status;

constexpr int most_warnings = 20;

/// Adds columns as its rows come to name them.
class TableWriter {
 public:
  void next_row() { table_.rows.emplace_back(); }

  void put(const std::string& column, Table::Cell cell) {
    const auto [found, is_new] = positions_.try_emplace(column, table_.columns.size());
    if (is_new) table_.columns.push_back(column);
    table_.rows.back().resize(table_.columns.size());
    table_.rows.back()[found->second] = std::move(cell);
  }

  [[nodiscard]] Table finish() && {
    for (auto& row : table_.rows) row.resize(table_.columns.size());
    return std::move(table_);
  }

 private:
  Table table_;
  std::unordered_map<std::string, std::size_t> positions_;
};

Table::Cell cell_of(std::string_view text) {
  if (const auto number = core::to_number(text)) return *number;
  if (text == "true" || text == "false") return text == "true";
  return text.empty() ? Table::Cell() : std::string(text);
}

Table table_of(const plan::Space& space, const std::vector<plan::Row>& rows) {
  const core::Names varied = space.columns();
  TableWriter table;
  for (int point = 0; point < space.size(); ++point) {
    table.next_row();
    const core::Names values = space.cells(point);
    for (std::size_t key = 0; key < varied.size(); ++key) table.put(varied[key], cell_of(values[key]));
    table.put("status", core::name_of(rows[point].status));
    table.put("reason", rows[point].reason);
    rows[point].each_cell([&](std::string_view name, std::string_view value) {
      if (!name.starts_with(plan::Row::hidden) && std::ranges::count(varied, name) == 0)
        table.put(std::string(name), cell_of(value));
    });
  }
  return std::move(table).finish();
}

Table table_of(const core::Json& records) {
  TableWriter table;
  for (const core::Json& record : records) {
    table.next_row();
    plan::each_figure(record, [&](const std::string& key, const core::Json& value) {
      table.put(key, value.is_string() ? Table::Cell(value.get<std::string>()) : cell_of(value.dump()));
    });
  }
  return std::move(table).finish();
}

/// Those of the points that ran, each once.
core::Names warnings_of(const std::vector<plan::Row>& rows) {
  std::map<std::string_view, std::vector<int>> points;
  for (int point = 0; point < core::count_of(rows); ++point) {
    const std::string_view said = rows[point].cell("warnings");
    if (rows[point].status == Status::ok && !said.empty()) points[said].push_back(point + 1);
  }

  core::Names warnings;
  for (const auto& [said, numbers] : points) {
    const std::string others = numbers.size() > 1 ? fmt::format(" and {} more", numbers.size() - 1) : "";
    warnings.push_back(fmt::format("row {}{}: {}", numbers.front(), others, said));
  }
  if (core::count_of(warnings) > most_warnings) {
    warnings.resize(most_warnings);
    warnings.emplace_back("the rest are in results.csv");
  }
  return warnings;
}

plan::Progress or_silence(const Progress& progress) {
  return progress ? progress : [](int /*done*/, int /*total*/) {};
}

SweepResult sweep_documents(std::vector<core::Node> documents, const SweepOptions& options) {
  api::require_at_least("--jobs", options.workers, 1);
  if (options.folder.empty()) throw core::InputError({"--out"}, "is empty; name a folder for the sweep");
  std::vector<plan::Axis> axes(options.vary.size());
  std::ranges::transform(options.vary, axes.begin(), plan::parse_axis);
  const plan::Sweep sweep = plan::make_sweep(std::move(documents), axes,
                                             options.replicas > 0 ? std::optional(options.replicas) : std::nullopt);

  plan::SweepSetup setup{.folder = options.folder,
                         .workers = options.workers,
                         .sbatch_options = options.sbatch_options,
                         .points_per_task = options.points_per_task,
                         .progress = or_silence(options.progress)};
  if (!options.slurm_program.empty()) {
    setup.executor = plan::Executor::slurm;
    setup.program = options.slurm_program;
  }
  plan::SweepOutcome outcome;
  try {
    outcome = plan::run_sweep(sweep, setup);
  } catch (const plan::Interrupted&) {
    throw std::runtime_error("interrupted; the finished runs are kept, and the same command resumes");
  }

  const auto count = [&](Status status) {
    return static_cast<int>(std::ranges::count(outcome.rows, status, &plan::Row::status));
  };
  SweepResult result{.table = table_of(sweep.space, outcome.rows),
                     .varied = core::count_of(sweep.space.columns()),
                     .replicas = sweep.replicas,
                     .reused = outcome.reused,
                     .ok = count(Status::ok),
                     .infeasible = count(Status::infeasible),
                     .invalid = count(Status::invalid),
                     .failed = count(Status::failed),
                     .warnings = warnings_of(outcome.rows)};
  result.json = core::to_text({{"results", options.folder + "/results.csv"},
                               {"runs", outcome.rows.size()},
                               {"reused", result.reused},
                               {"warnings", result.warnings},
                               {"ok", result.ok},
                               {"infeasible", result.infeasible},
                               {"invalid", result.invalid},
                               {"failed", result.failed}});
  return result;
}

}  // namespace

int available_cores() { return plan::available_cores(); }

SweepResult run_sweep(const std::vector<Scenario>& scenarios, const SweepOptions& options) {
  if (scenarios.empty()) throw InputError("racktwin: a sweep needs a scenario; give one");
  std::vector<core::Node> documents;
  std::set<std::string> files;
  for (const Scenario& scenario : scenarios) {
    const api::ScenarioState& state = api::Access::state(scenario);
    documents.push_back(state.document);
    files.insert(state.files.begin(), state.files.end());
  }
  return api::calling(api::Access::state(scenarios.front()).catalog, files,
                      [&] { return sweep_documents(std::move(documents), options); });
}

PlanResult plan_capacity(const Scenario& scenario, const PlanOptions& options) {
  return api::calling(scenario, [&](const api::ScenarioState& state) {
    api::require_at_least("--jobs", options.workers, 1);
    core::Inputs inputs = core::Inputs::so_far();
    inputs.add_named_in(state.document);
    if (!options.folder.empty()) core::check_replaceable(options.folder, core::FolderKind::plan, inputs);

    auto [summary, files] = plan::make_plan(state.document, options.workers, or_silence(options.progress));
    if (!options.folder.empty()) {
      files.emplace_back("report.html",
                         plan::search_report(summary["name"], summary, core::content_of(files, "results.csv")));
      core::write_folder(options.folder, core::FolderKind::plan, files);
    }

    const core::Json front = summary.value("front", core::Json::array());
    return PlanResult{.is_feasible = summary["feasible"],
                      .verdict = summary["verdict"],
                      .reasons = summary["reasons"],
                      .layout = front.empty() ? "" : front[0].value("layout", ""),
                      .evaluated = summary.value("evaluated", 0),
                      .within_limits = summary.value("within_limits", 0),
                      .front = table_of(summary.value("stages", front)),
                      .json = core::to_text(summary)};
  });
}

}  // namespace racktwin
