#include "calibrate/evidence.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "calibrate/nccl_log.hpp"
#include "calibrate/tables.hpp"
#include "core/arithmetic.hpp"
#include "core/file.hpp"
#include "core/text.hpp"

namespace racktwin::calibrate {
namespace {

void read_log(const std::string& path, const Subject& subject, Evidence& evidence) {
  for (const auto& table : read_nccl_log(path)) {
    const auto op = table.op ? table.op : subject.op;
    if (!op) throw core::InputError({path, table.line}, "this table does not say which collective it is of; give --op");
    const int gpus = subject.gpus > 0 ? subject.gpus : table.gpus > 0 ? table.gpus : subject.scenario.cluster.gpus();
    if (subject.gpus == 0 && table.gpus == 0) {
      evidence.warnings.push_back(
          fmt::format("{}:{} does not say how many ranks ran, so the scenario's {} were assumed; --gpus sets it", path,
                      table.line, gpus));
    }
    const int nodes =
        table.nodes > 0 && gpus == table.gpus ? table.nodes : core::divide_up(gpus, subject.scenario.cluster.node.gpus);
    Sweep sweep = make_sweep(fmt::format("{}:{}", path, table.line), subject, *op, gpus, nodes, {});
    for (const auto& [size, time] : table.rows) add_size(sweep, size, time);
    evidence.sweeps.push_back(std::move(sweep));
  }
}

/// The first row with several numbers in it is the first of the data.
bool holds_figures(const core::Row& row) {
  const auto starts_with_digit = [](const std::string& cell) {
    return !cell.empty() && std::isdigit(static_cast<unsigned char>(cell.front())) != 0;
  };
  return std::ranges::count_if(row.cells, starts_with_digit) >= std::min(2, core::count_of(row.cells));
}

}  // namespace

std::shared_ptr<const sim::Scenario> Subject::hardware_with(const std::vector<std::string>& changes) const {
  core::Node changed = document;
  changed.erase("jobs");
  changed.erase("facility");
  for (const auto& change : changes) core::assign(changed, change);
  return std::make_shared<sim::Scenario>(sim::resolve_scenario(std::move(changed)));
}

void read_evidence(const std::string& path, const Subject& subject, Evidence& evidence) {
  const std::string text = core::read_text(path);
  const std::string plain = core::lower(text);
  const auto says = [&](const char* words) { return core::contains(plain, words); };
  // A table's notes may use a log's words, but no log has a table's column names.
  const bool is_table = says("size_bytes") || says("time_us") || says("step_time_s");
  if (!is_table && (says("out-of-place") || says("#wrong") || says(" busbw ")))
    return read_log(path, subject, evidence);
  const core::Table table = core::parse_table(text, path, holds_figures);
  if (table.rows.empty())
    throw core::InputError({path}, "has no measurements; give a file with at least one row of figures");
  const auto has = [&](const char* column) { return table.find(column) >= 0; };
  if (has("kind") && has("variant")) return read_own_measurements(table, text, subject, evidence);
  if (has("m") && has("n") && has("k")) return read_gemm_table(table, subject, evidence);
  if (has("collective")) return read_collective_table(table, subject, evidence);
  if (has("step_time_s")) return read_step_table(table, subject, evidence);
  if (says("power.draw")) return read_power_log(table, subject, evidence);
  throw core::InputError({path, table.header.line},
                         "is no file that racktwin fits to; give its own measurements, an nccl-tests log, `nvidia-smi "
                         "--query-gpu=power.draw,utilization.gpu "
                         "--format=csv`, or a table with m, n, k and time_us, with collective, size_bytes and time_us, "
                         "or with step_time_s");
}

}  // namespace racktwin::calibrate
