#include "calibrate/tables.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <tuple>
#include <utility>

#include "calibrate/ceilings.hpp"
#include "calibrate/cells.hpp"
#include "calibrate/device.hpp"
#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "sim/job/job.hpp"
#include "workloads/graph/kernel_time.hpp"

namespace racktwin::calibrate {
namespace {

using core::Table;
using topology::Precision;

KernelPoint gemm_point(Cells& cells, std::size_t row, Precision precision, const topology::Gpu& gpu) {
  if (gpu.peak.of(precision) == FlopRate{})
    throw core::ValueError(fmt::format("{} has no {}; give a scenario with the GPU that was measured", gpu.name,
                                       core::name_of(precision)));
  const KernelPoint point{
      workloads::lone_gemm(cells.count(row, "m"), cells.count(row, "n"), cells.count(row, "k"), precision),
      cells.time(row)};
  require_within_peak(point, gpu);
  return point;
}

/// The value of a `# key: value` line.
std::string note(const std::string& text, const std::string& key) {
  const auto start = text.find("# " + key + ": ");
  if (start == std::string::npos) return "";
  const auto value = start + key.size() + 4;
  return text.substr(value, text.find_first_of("\r\n,;\"", value) - value);
}

struct Extent {
  int gpus = 0;
  int nodes = 0;
};

/// What a row ran on. Without `gpus` and `nodes`, it is all the scenario's nodes.
Extent extent_of(Cells& cells, std::size_t row, const topology::Cluster& cluster) {
  const int per_node = cells.optional_count(row, "gpus_per_node").value_or(cluster.node.gpus);
  const auto nodes = cells.optional_count(row, "nodes");
  if (const auto gpus = cells.optional_count(row, "gpus"))
    return {*gpus, nodes.value_or(core::divide_up(*gpus, per_node))};
  const int used = nodes.value_or(cluster.nodes);
  return {static_cast<int>(std::min(1.0 * used * per_node, 1e8)), used};
}

/// A row with `layers` is a whole job on a cluster of its size. Any other changes the scenario's first job.
std::vector<std::string> job_of_row(Cells& cells, std::size_t row, const topology::Cluster& cluster, bool is_whole) {
  auto changes = cells.hardware(row);
  if (is_whole) changes.push_back(fmt::format("jobs=[{{gpus: {}}}]", cells.count(row, "gpus")));
  if (cells.optional(row, "gpus") || cells.optional(row, "nodes")) {
    const auto [gpus, nodes] = extent_of(cells, row, cluster);
    changes.push_back(fmt::format("jobs.0.gpus={}", gpus));
    if (is_whole || nodes > cluster.nodes) changes.push_back(fmt::format("cluster.nodes={}", nodes));
    if (cells.optional(row, "nodes"))
      changes.push_back(fmt::format("jobs.0.placement.gpus_per_node={}", core::divide_up(gpus, nodes)));
  }
  for (const std::string& change : cells.job(row)) changes.push_back(change);
  return changes;
}

/// Rows that read alike should take about as long. Where they do not, they differ in a column that was not understood.
class Repeats {
 public:
  void add(const std::vector<std::string>& changes, int line, Seconds time) {
    const auto [first_line, first_time] = first_.try_emplace(changes, line, time).first->second;
    if (!disagreement_ && std::max(time / first_time, first_time / time) > 1.2) disagreement_ = {first_line, line};
  }

  /// The lines of the first such pair.
  [[nodiscard]] std::optional<std::pair<int, int>> disagreement() const { return disagreement_; }

 private:
  std::map<std::vector<std::string>, std::pair<int, Seconds>> first_;
  std::optional<std::pair<int, int>> disagreement_;
};

}  // namespace

Sweep make_sweep(std::string origin, const Subject& subject, workloads::Collective op, int gpus, int nodes,
                 std::vector<std::string> changes) {
  changes.push_back(fmt::format("cluster.nodes={}", nodes));
  Sweep sweep{std::move(origin),
              subject.hardware_with(changes),
              {.op = op, .gpus = gpus, .placement = {.gpus_per_node = core::divide_up(gpus, nodes)}}};
  if (gpus <= sweep.scenario->cluster.gpus()) return sweep;
  throw core::InputError({sweep.origin},
                         fmt::format("{} ranks ran on {}, and the scenario's nodes have {} GPUs; correct cluster.node",
                                     gpus, core::counted(nodes, "node"), sweep.scenario->cluster.node.gpus));
}

void add_size(Sweep& sweep, Bytes size, Seconds time) {
  if (size == Bytes{}) return;
  sweep.test.sizes.push_back(size);
  sweep.times.push_back(time);
}

void add_sweep(Sweep sweep, Evidence& evidence) {
  require_within_wires(*sweep.scenario, sweep.test, sweep.times, {sweep.origin});
  evidence.sweeps.push_back(std::move(sweep));
}

void read_gemm_table(Table& table, const Subject& subject, Evidence& evidence) {
  Cells cells(table);
  const auto& gpu = subject.scenario.cluster.node.gpu;
  std::ignore = table.column("precision");
  cells.each(subject, evidence, [&](std::size_t row) {
    (gpu.name == "cpu" ? evidence.cpu_kernels : evidence.gpu_kernels)
        .push_back(gemm_point(cells, row, cells.choice<Precision>(row, "precision"), gpu));
  });
}

void read_collective_table(Table& table, const Subject& subject, Evidence& evidence) {
  Cells cells(table);
  std::map<std::string, Sweep> sweeps;
  cells.each(subject, evidence, [&](std::size_t row) {
    const auto [gpus, nodes] = extent_of(cells, row, subject.scenario.cluster);
    const auto changes = cells.hardware(row);
    const std::string key = fmt::format("{} {} {} {} {}", cells.text(row, "run"), cells.text(row, "collective"), nodes,
                                        gpus, core::join(changes, " "));
    if (!sweeps.contains(key)) {
      sweeps[key] = make_sweep(fmt::format("{}:{}", table.file, table.rows[row].line), subject,
                               cells.choice<workloads::Collective>(row, "collective"), gpus, nodes, changes);
    }
    if (cells.optional(row, "size_bytes") != 0)
      add_size(sweeps[key], Bytes(cells.positive(row, "size_bytes")), cells.time(row));
  });
  for (auto& [key, sweep] : sweeps) add_sweep(std::move(sweep), evidence);
}

void read_step_table(Table& table, const Subject& subject, Evidence& evidence) {
  Cells cells(table);
  Repeats repeats;
  cells.each(subject, evidence, [&](std::size_t row) {
    core::Node document = subject.document;
    document.erase("facility");
    auto changes = job_of_row(cells, row, subject.scenario.cluster, table.find("layers") >= 0);
    for (const auto& header : table.header.cells) {
      if (core::contains(header, ".") && !cells.text(row, header).empty())
        changes.push_back(core::lower(header) + "=" + cells.text(row, header));
    }
    const Seconds time(cells.positive(row, "step_time_s"));
    try {
      for (const auto& change : changes) core::assign(document, change);
      evidence.steps.push_back({std::make_shared<sim::Scenario>(sim::resolve_scenario(std::move(document))), time});
    } catch (const core::InputError& error) {
      throw core::ValueError(error.what());
    }
    const auto& jobs = evidence.steps.back().scenario->jobs;
    if (jobs.empty() || !jobs.front().has_model())
      throw core::ValueError("a step time needs a job with a model; add one to the scenario");
    require_within_peak(evidence.steps.back());
    repeats.add(changes, table.rows[row].line, time);
  });
  if (const auto lines = repeats.disagreement()) {
    evidence.warnings.push_back(
        fmt::format("{}: lines {} and {} read as the same run, but their times are far apart; if a column tells them "
                    "apart, name it by its scenario key, as in jobs.0.batch.micro",
                    table.file, lines->first, lines->second));
  }
}

void read_own_measurements(Table& table, const std::string& text, const Subject& subject, Evidence& evidence) {
  if (const std::string version = note(text, "racktwin measurements"); version != "1") {
    throw core::InputError(
        {table.file, 1},
        "does not start with '# racktwin measurements: 1'; give the file as `calibrate measure` wrote it");
  }
  const bool on_host = note(text, "target") == "host";
  if (!on_host)
    require_device(note(text, "device"), subject.scenario.cluster.node.gpu, topology::Likeness::whole, {table.file});
  evidence.observed[on_host ? "cpu" : "device"] = note(text, "device");
  if (note(text, "complete") != "true")
    evidence.warnings.push_back(table.file + " is of an interrupted run; what it has was used");
  if (const std::string declined = note(text, "declined"); !declined.empty())
    evidence.warnings.push_back(
        fmt::format("{}: the device declined some measurements, first {}", table.file, declined));
  const auto gpu = on_host ? core::from_catalog<topology::Gpu>("gpus", "cpu") : subject.scenario.cluster.node.gpu;
  if (const auto limit = core::to_number(note(text, "power_limit_w")); limit > 0)
    require_power_limit(Watts(*limit), gpu, {table.file});
  auto& kernels = on_host ? evidence.cpu_kernels : evidence.gpu_kernels;
  Cells cells(table);
  std::map<std::string, Sweep> sweeps;
  int throttled = 0;
  cells.each(subject, evidence, [&](std::size_t row) {
    const std::string kind = cells.text(row, "kind");
    const std::string variant = cells.text(row, "variant");
    const Bytes size(cells.optional(row, "size_bytes").value_or(0) == 0 ? 0 : cells.positive(row, "size_bytes"));
    if (!cells.text(row, "throttled").empty()) {
      ++throttled;
    } else if (kind == "gemm") {
      kernels.push_back(gemm_point(cells, row, cells.choice<Precision>(row, "variant"), gpu));
    } else if (kind == "memory" && variant == "coalesced") {
      // A host's small buffers stay in its caches, which the model does not have.
      if (on_host && size < 256 * mebibyte) return;
      kernels.push_back({workloads::Elementwise{size}, cells.time(row)});
      require_within_peak(kernels.back(), gpu);
    } else if (kind == "collective") {
      if (!sweeps.contains(variant))
        sweeps[variant] = make_sweep(table.file, subject, cells.choice<workloads::Collective>(row, "variant"),
                                     cells.count(row, "gpus"), cells.count(row, "nodes"), {});
      add_size(sweeps[variant], size, cells.time(row));
    } else if (kind == "power") {
      evidence.power.push_back({cells.choice<Phase>(row, "variant"), Watts(cells.positive(row, "power_w"))});
    } else if (kind == "disk" && variant == "read") {
      evidence.disk = size / cells.time(row);
    } else {
      evidence.observed[kind + " " + variant] =
          size > Bytes{} && kind != "overlap" ? core::spoken(size / cells.time(row)) : core::spoken(cells.time(row));
    }
  });
  for (auto& [op, sweep] : sweeps) add_sweep(std::move(sweep), evidence);
  if (throttled > 0)
    evidence.warnings.push_back(fmt::format("{}: the GPU throttled in {}, which were left out; check its cooling",
                                            table.file, core::counted(throttled, "measurement")));
}

}  // namespace racktwin::calibrate
