#include "calibrate/validation/measurement.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>

#include "calibrate/cells.hpp"
#include "calibrate/validation/row_reader.hpp"
#include "core/arithmetic.hpp"
#include "core/files/file.hpp"
#include "core/text.hpp"
#include "power/gpu_power.hpp"
#include "sim/collective_test.hpp"
#include "sim/result/summary.hpp"
#include "sim/scenario/job_step.hpp"
#include "workloads/graph/kernel_time.hpp"

namespace racktwin::calibrate {
namespace {

using topology::Precision;

constexpr Bytes least_large_size = 64 * mebibyte;
/// Many benchmarks force their experts to balance, so a row that does not say counts for less in a fit.
constexpr double weight_of_unstated_routing = 0.25;

Predicted predict_step(const sim::Scenario& scenario) {
  const sim::Job& job = scenario.jobs.at(0);
  const topology::Gpu& gpu = scenario.cluster.node.gpu;
  const double time = sim::simulate_alone(scenario, job).time.value();
  const sim::Confidence band = job.work().confidence(gpu);
  return {time, job.work().runs_on(gpu), band.low * time, band.high * time};
}

/// A config.json lies beside the table, or in a folder beside it.
std::string config_path(const std::string& table, const std::string& name) {
  std::string beside = core::beside(table, name);
  for (const auto& entry : std::filesystem::directory_iterator(core::beside(table, "."))) {
    const std::filesystem::path inside = entry.path() / name;
    if (!std::filesystem::exists(beside) && entry.is_directory() && std::filesystem::exists(inside)) return inside;
  }
  return beside;
}

void read_run(RowReader& in) {
  const int gpus = in.cells.count(in.row, "gpus");
  in.set_cluster(core::divide_up(gpus, in.cells.count(in.row, "gpus_per_node")));
  in.set("jobs.0.gpus", gpus);
  in.set("jobs.0.steps", 10);
  const bool has_config = !in.text("config").empty();
  for (const std::string& change : in.cells.job(in.row)) {
    if (!has_config || !change.starts_with("jobs.0.model.")) core::assign(in.made.scenario, change);
  }
  if (has_config) in.set("jobs.0.model", config_path(in.file, in.text("config")));
  if (!has_config && in.text("layers").empty()) in.set("jobs.0.model", in.needed("model"));

  if (core::lower(in.text("routing")) == "balanced") in.set("jobs.0.expert_imbalance", 1);
  if (in.text("routing").empty() && in.cells.optional(in.row, "ep").value_or(1) > 1)
    in.made.weight = weight_of_unstated_routing;
  if (!in.text("lora").empty())
    in.set("jobs.0.lora.attention_only", core::lower(in.text("lora")) == "attention" ? "true" : "false");
  in.set_if_given("jobs.0.attention_precision", "attention_precision");
  in.set_if_given("jobs.0.software.dispatcher", "dispatcher");
  in.set_if_given("jobs.0.software.cuda_graphs", "cuda_graphs");
  in.set_if_given("jobs.0.software.expert_overlap", "ep_overlap");

  for (const char* column :
       {"source", "gpu", "gpus", "layers", "hidden", "heads", "vocab", "seq_len", "global_batch", "precision"})
    in.made.job += core::lower(in.text(column)) + "|";
  if (in.text("layers").empty()) in.made.job += in.text("model");
  const bool ran_out = in.text("step_time_s").empty() && core::lower(in.text("reported_metric")) == "oom";
  if (!ran_out) in.made.measured = in.cells.positive(in.row, "step_time_s");
  in.made.predict = predict_step;
}

void read_collective(RowReader& in) {
  const int nodes = in.cells.count(in.row, "nodes");
  in.set_cluster(nodes);
  const sim::CollectiveTest test{.op = in.cells.choice<workloads::Collective>(in.row, "collective"),
                                 .gpus = nodes * in.cells.count(in.row, "gpus_per_node"),
                                 .sizes = {Bytes(in.cells.positive(in.row, "size_bytes"))}};
  in.made.source = fmt::format("{} messages, {}", test.sizes[0] >= least_large_size ? "large" : "small",
                               nodes > 1 ? "several nodes" : "one node");
  in.made.measured = in.cells.time(in.row).value();
  in.made.predict = [test](const sim::Scenario& scenario) {
    return Predicted{sim::run_collective_test(scenario, test).at(0).time.value()};
  };
}

topology::Gpu gpu_with(const sim::Scenario& scenario, Precision precision) {
  const topology::Gpu& gpu = scenario.cluster.node.gpu;
  if (gpu.peak.of(precision) == FlopRate{})
    throw core::ValueError(fmt::format("{} has no {}; correct the row", gpu.name, core::name_of(precision)));
  return power::capped(gpu, scenario.power_cap());
}

void read_gemm(RowReader& in) {
  in.set_cluster(1);
  const auto size = [&](const char* column) { return in.cells.count(in.row, column); };
  const auto product =
      workloads::lone_gemm(size("m"), size("n"), size("k"), in.cells.choice<Precision>(in.row, "precision"));
  in.made.measured = in.cells.time(in.row).value();
  in.made.predict = [product](const sim::Scenario& scenario) {
    return Predicted{workloads::lone_gemm_time(product, gpu_with(scenario, product.precision)).time.value()};
  };
}

/// A row without a batch has that of FlashAttention's own benchmark: 16,384 tokens of width 2,048.
void read_attention(RowReader& in) {
  in.set_cluster(1);
  const double length = in.cells.count(in.row, "seq_len");
  const double head_dim = in.cells.count(in.row, "head_dim");
  const double heads = in.text("batch").empty()
                           ? 16384 / length * 2048 / head_dim
                           : 1.0 * in.cells.count(in.row, "batch") * in.cells.count(in.row, "heads");
  const double keys = in.cells.flag(in.row, "causal").value_or(true) ? length / 2 : length;
  std::vector<workloads::FlashAttention> kernels{
      {heads, length, keys, head_dim, false, in.cells.choice<Precision>(in.row, "precision")}};
  if (core::choose(in.text("pass"), {"fwd", "fwd_bwd"}) == 1) kernels.emplace_back(kernels.front()).backward = true;

  Flops work;
  for (const auto& kernel : kernels) work += kernel.flops();
  in.made.measured = (work / FlopRate(1e12 * in.cells.positive(in.row, "tflops"))).value();
  in.made.predict = [kernels, is_native = core::lower(in.text("kernel")) != "fa2"](const sim::Scenario& scenario) {
    Seconds time;
    for (const auto& kernel : kernels)
      time +=
          workloads::kernel_time(kernel, gpu_with(scenario, kernel.precision), {.native_attention = is_native}).time;
    return Predicted{time.value()};
  };
}

void read_scenario(RowReader& in) {
  const std::string written = in.needed("scenario");
  in.made.scenario = written.starts_with('{') ? core::resolve_extends(core::parse_document(written, in.file))
                                              : sim::load_scenario_document(core::beside(in.file, written), {});
  in.made.measured = in.cells.optional(in.row, "measured").value_or(0);
  if (!(in.made.measured > 0)) throw core::ValueError("measured must be above 0; correct the row or remove it");
  in.made.predict = figure_of_job(in.needed("figure"));
}

struct TableLayout {
  const char* figure;
  std::array<const char*, 3> columns;         // That tell it from the others.
  std::array<void (*)(RowReader&), 4> reads;  // One for each figure that a row can have.
  double weight;                              // Of a source's only row, in a fit.
  double shared_part;  // A row's weight falls as this power of its source's rows, which share its quirks.
};

constexpr std::array table_layouts{
    TableLayout{"step time", {"step_time_s", "gpu", "global_batch"}, {read_run}, 3, 0.5},
    TableLayout{"time of a collective", {"collective", "size_bytes", "gpu"}, {read_collective}, 6, 0.5},
    TableLayout{"time of a GEMM", {"m", "n", "k"}, {read_gemm}, 0.5, 0},
    TableLayout{"time of attention", {"kernel", "head_dim", "tflops"}, {read_attention}, 0.5, 0},
    TableLayout{"serving throughput or latency", {"input_len", "batch", "latency_s"}, {read_served}, 3, 0.5},
    TableLayout{"serving latency, throughput and power",
                {"concurrency", "output_len", "tpot_s"},
                {read_next_token, read_first_token, read_served_tokens, read_served_watts},
                3,
                0.5},
    TableLayout{"step time of reinforcement learning",
                {"step_time_s", "samples_per_prompt", "mean_response_len"},
                {read_rollout},
                3,
                0.5},
    TableLayout{"the rows' own figures", {"scenario", "figure", "measured"}, {read_scenario}, 3, 0.5}};

const TableLayout* layout_under(const core::Row& header) {
  const core::Table table{.header = header};
  const auto found = std::ranges::find_if(table_layouts, [&](const TableLayout& layout) {
    return std::ranges::all_of(layout.columns, [&](const char* column) { return table.find(column) >= 0; });
  });
  return found != table_layouts.end() ? &*found : nullptr;
}

std::optional<Measurement> read_row(void (*read)(RowReader&), Cells& cells, std::size_t row,
                                    const core::Location& where) {
  RowReader reader{cells, row, where.file, {.id = cells.text(row, "id"), .source = cells.text(row, "source")}};
  if (reader.made.id.empty()) reader.made.id = fmt::format("line {}", where.line);
  if (reader.made.source.empty()) reader.made.source = "all";

  try {
    read(reader);
  } catch (const core::ValueError& error) {
    throw core::InputError(where, error.what());
  } catch (const core::InputError& error) {
    throw core::InputError(where, error.diagnostics().front().message);
  }
  return reader.is_empty ? std::nullopt : std::optional(std::move(reader.made));
}

[[noreturn]] void refuse_table(const std::string& path) {
  core::Names headers;
  for (const TableLayout& layout : table_layouts)
    headers.push_back("(" + core::join({layout.columns.begin(), layout.columns.end()}, ", ") + ")");
  throw core::InputError({path},
                         "is no table that can be scored; its header needs the columns " + core::alternatives(headers));
}

}  // namespace

MeasuredTable read_measured_table(const std::string& path, const std::vector<std::string>& overrides) {
  core::Table table = core::table_under_header(core::read_text(path), path,
                                               [](const core::Row& row) { return layout_under(row) != nullptr; });
  const TableLayout* layout = layout_under(table.header);
  if (layout == nullptr) refuse_table(path);
  if (table.rows.empty())
    throw core::InputError({path}, "has no measurements; give a file with at least one row of figures");

  MeasuredTable read{path, layout->figure};
  Cells cells(table);
  std::map<std::string, int> rows_of;
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    for (const auto read_figure : layout->reads) {
      if (read_figure == nullptr) continue;
      std::optional<Measurement> made = read_row(read_figure, cells, row, {path, table.rows[row].line});
      if (!made) continue;

      for (const std::string& change : overrides) core::assign(made->scenario, change);
      ++rows_of[made->source];
      read.rows.push_back(std::move(*made));
    }
  }
  if (read.rows.empty()) throw core::InputError({path}, "has no row with a measured figure; fill them in");
  for (Measurement& row : read.rows) row.weight *= layout->weight / std::pow(rows_of[row.source], layout->shared_part);
  return read;
}

}  // namespace racktwin::calibrate
