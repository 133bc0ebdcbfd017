#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>

#include "calibrate/nccl_log.hpp"
#include "calibrate/telemetry/telemetry_file.hpp"
#include "cli/load.hpp"
#include "cli/terminal.hpp"
#include "core/files/file.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "power/grid_files.hpp"
#include "topology/import/ibnetdiscover.hpp"
#include "topology/import/import.hpp"
#include "topology/import/slurm_topology.hpp"
#include "topology/import/smi_topo.hpp"
#include "workloads/jobs/fault_trace.hpp"
#include "workloads/jobs/job_log.hpp"
#include "workloads/model/hugging_face.hpp"
#include "workloads/serving/prefix_blocks.hpp"
#include "workloads/serving/request_log.hpp"

namespace racktwin::cli {
namespace {

using core::Json;

power::SeriesSource source_of(const InspectOptions& options) {
  return {{options.file},
          {options.column, options.unit, options.time_zone,
           options.date_order.empty() ? std::nullopt
                                      : std::optional(choice<core::DateOrder>("--date-order", options.date_order)),
           options.rows}};
}

Json of_series(const core::Series& series, const std::string& unit, std::vector<std::string> assumptions) {
  const auto& samples = series.samples();
  double sum = 0;
  for (const auto& sample : samples) sum += sample.value;
  for (const auto& caveat : series.caveats("series", series.begin(), series.end())) assumptions.push_back(caveat);
  warn(assumptions);
  const auto [least, most] = std::ranges::minmax(samples, {}, &core::Sample::value);
  return {{"rows", samples.size()},
          {"first", core::to_iso(samples.front().time)},
          {"last", core::to_iso(samples.back().time)},
          {"mean", sum / static_cast<double>(samples.size())},
          {"min", least.value},
          {"max", most.value},
          {"unit", unit}};
}

Json of_carbon(const InspectOptions& options) {
  const auto file = power::read_carbon(source_of(options));
  Json found = of_series(file.series, "g/kWh", file.assumptions);
  found["column"] = file.column;
  return found;
}

Json of_prices(const InspectOptions& options) {
  const auto file = power::read_prices(source_of(options));
  Json found = of_series(file.series, file.currency + "/MWh", file.assumptions);
  found["column"] = file.column;
  return found;
}

Json of_weather(const InspectOptions& options) {
  const auto weather = power::read_weather(source_of(options));
  Json found = of_series(weather.dry_bulb, "°C", weather.assumptions);
  found["typical_year"] = weather.typical_year;
  return found;
}

Json of_model(const InspectOptions& options) {
  const auto model = workloads::read_hugging_face(options.file);
  return {{"parameters", workloads::parameters(model)},
          {"active_parameters", workloads::active_parameters(model)},
          {"layers", model.layers},
          {"hidden", model.hidden},
          {"ffn_hidden", model.ffn_hidden},
          {"heads", model.heads},
          {"kv_heads", model.kv_heads},
          {"head_dim", model.head_dim},
          {"vocab", model.vocab},
          {"experts", model.experts},
          {"top_k", model.top_k}};
}

Json of_nccl_log(const InspectOptions& options) {
  Json found;
  for (const auto& table : calibrate::read_nccl_log(options.file)) {
    Json op = table.op ? Json(core::name_of(*table.op)) : Json();
    if (!table.other_op.empty()) op = table.other_op;
    if (table.failure) warn({core::to_string(*table.failure)});
    found["tables"].push_back(
        {{"op", op},
         {"gpus", table.gpus > 0 ? Json(table.gpus) : Json()},
         {"nodes", table.nodes > 0 ? Json(table.nodes) : Json()},
         {"rows", table.rows.size()},
         {"device",
          table.devices.empty() ? Json() : Json(core::join({table.devices.begin(), table.devices.end()}, ", "))},
         {"failed", table.failure.has_value()}});
    for (const auto& row : table.rows)
      found["rows"].push_back({{"size_bytes", std::llround(row.size.value())}, {"time_s", row.time.value()}});
  }
  return found;
}

Json of_wiring(const topology::Wiring& wiring) {
  return {{"switches", wiring.switches.size()},
          {"switches_by_tier", wiring.switches_by_tier()},
          {"hosts", wiring.hosts.size()},
          {"adapters", wiring.adapter_count()},
          {"switch_links", wiring.trunks.size()}};
}

Json of_ibnetdiscover(const InspectOptions& options) {
  auto wiring = topology::parse_ibnetdiscover(core::read_text(options.file), options.file);
  topology::assign_tiers(wiring);
  return of_wiring(wiring);
}

Json of_slurm(const InspectOptions& options) {
  return of_wiring(topology::parse_slurm_topology(core::read_text(options.file), options.file));
}

Json of_smi_topo(const InspectOptions& options) {
  const auto node = topology::parse_smi_topology(core::read_text(options.file), options.file);
  return {{"gpus", node.gpus},
          {"nics", node.nics},
          {"interconnect", core::name_of(node.kind)},
          {"nvlinks", node.nvlinks},
          {"bridged", !node.bridges.empty()}};
}

Json of_trace(const InspectOptions& options) {
  using Kind = workloads::TraceEvent::Kind;
  const auto trace =
      workloads::read_trace(options.file, core::lower(options.kind) == "kineto" ? workloads::TraceFormat::kineto
                                                                                : workloads::TraceFormat::chakra);
  std::map<Kind, long long> counts;
  Bytes bytes;
  for (const auto& rank : trace.ranks) {
    for (const auto& event : rank.events) {
      ++counts[event.kind];
      if (event.kind == Kind::collective) bytes += event.input;
    }
  }
  warn(trace.ranks.front().warnings);
  Json found{
      {"ranks", trace.ranks.size()},
      {"operations", counts[Kind::kernel] + counts[Kind::collective] + counts[Kind::send] + counts[Kind::receive]},
      {"collectives", counts[Kind::collective]},
      {"collective_bytes", std::llround(bytes.value())},
      {"sends", counts[Kind::send]}};
  if (trace.recorded_step_time() > Seconds{})
    found.update({{"device", trace.ranks.front().device},
                  {"steps", trace.ranks.front().steps},
                  {"step_time_s", trace.recorded_step_time().value()}});
  return found;
}

Json of_requests(const InspectOptions& options) {
  const auto log = workloads::read_request_log(options.file, source_of(options).hints);
  long long inputs = 0;
  long long outputs = 0;
  for (const auto& request : log.requests) {
    inputs += request.input;
    outputs += request.output;
  }
  warn(log.assumptions);
  const auto block_tokens = workloads::implied_block_tokens(log);
  return {{"rows", log.requests.size()},
          {"span_s", log.requests.back().arrival.value()},
          {"input_tokens", inputs},
          {"output_tokens", outputs},
          {"prefix_blocks", log.blocks.size()},
          {"block_tokens", block_tokens ? Json(*block_tokens) : Json()}};
}

Json of_jobs(const InspectOptions& options) {
  workloads::JobLogSource source{{options.file}};
  source.date_order = source_of(options).hints.date_order;
  source.rows = options.rows;
  const workloads::JobLog log = workloads::read_job_log(source);
  Seconds gpu_time, cpu_time;
  std::set<int> tenants;
  for (const auto& job : log.jobs) {
    gpu_time += job.gpus * job.duration;
    cpu_time += job.cpus * job.duration;
    tenants.insert(job.tenant);
  }
  warn(log.assumptions);
  return {{"format", log.format},
          {"rows", log.jobs.size()},
          {"gpu_hours", gpu_time / hour},
          {"cpu_hours", cpu_time / hour},
          {"tenants", tenants.size()},
          {"first", log.start ? Json(core::to_iso(*log.start)) : Json()},
          {"span_s", log.jobs.back().submit.value()},
          {"skipped", log.skipped}};
}

Json of_faults(const InspectOptions& options) {
  const workloads::FaultTrace trace = workloads::read_fault_trace(options.file);
  Seconds down;
  for (const auto& fault : trace.faults) down += fault.length;
  return {{"rows", trace.faults.size()},
          {"nodes", trace.nodes},
          {"span_s", trace.span.value()},
          {"mean_repair_s", down.value() / static_cast<double>(trace.faults.size())}};
}

/// The first three figures are of the power, if there is any.
Json of_telemetry(const InspectOptions& options) {
  using calibrate::Gauge;
  const auto [column, unit, time_zone, date_order, rows] = source_of(options).hints;
  calibrate::Telemetry telemetry;
  calibrate::read_telemetry(core::read_text(options.file), options.file, {column, unit, time_zone, date_order, rows},
                            telemetry);
  telemetry.finish();
  warn(telemetry.assumptions);

  struct Tally {
    int series = 0;
    std::int64_t samples = 0;
    double sum = 0;
  };
  std::map<Gauge, Tally> gauges;
  std::array<Tally, 2> by_kind;  // Of power, and of the rest.
  for (const auto& [key, channel] : telemetry.channels) {
    for (Tally* tally : {&gauges[key.gauge], &by_kind[key.gauge <= Gauge::power ? 0 : 1]}) {
      ++tally->series;
      for (const auto& [time, value, samples] : channel.readings()) {
        tally->samples += samples;
        tally->sum += 1.0 * value * samples;
      }
    }
  }

  const auto mean_of = [](const Tally& tally) { return tally.sum / static_cast<double>(tally.samples); };
  const bool has_power = by_kind[0].series > 0;
  const Tally& shown = by_kind[has_power ? 0 : 1];
  Json found{
      {"series", shown.series}, {"samples", shown.samples}, {"mean_w", has_power ? Json(mean_of(shown)) : Json()}};
  for (const auto& [gauge, tally] : gauges)
    found["measures"].push_back({{"name", core::name_of(gauge)},
                                 {"series", tally.series},
                                 {"samples", tally.samples},
                                 {"mean", mean_of(tally)}});
  return found;
}

void refuse_unused_flags(const InspectOptions& options, const std::string& kind) {
  if (kind == "carbon" || kind == "price" || kind == "weather" || kind == "telemetry") return;
  if (kind != "jobs" && !options.rows.empty())
    throw core::InputError({"--rows"}, fmt::format("has no effect on `inspect {}`; leave it out", kind));
  if (kind == "requests") return;
  for (const auto& [flag, value] : {std::pair{"--column", options.column},
                                    {"--unit", options.unit},
                                    {"--time-zone", options.time_zone},
                                    {"--date-order", kind == "jobs" ? "" : options.date_order}}) {
    if (!value.empty())
      throw core::InputError({flag}, fmt::format("has no effect on `inspect {}`; leave it out", kind));
  }
}

std::string plain(const Json& value) {
  return value.is_string()         ? value.get<std::string>()
         : value.is_null()         ? "unknown"
         : value.is_number_float() ? fmt::format("{:.6g}", value.get<double>())
                                   : value.dump();
}

/// Figures as lines, and lists of records as tables.
std::string as_text(const Json& found) {
  std::vector<Cells> figures;
  std::string tables;
  for (const auto& [key, value] : found.items()) {
    if (!value.is_array() || value.empty() || !value.front().is_object()) {
      figures.push_back({key, plain(value)});
      continue;
    }
    std::vector<Cells> rows(1 + value.size());
    for (const auto& [column, first] : value.front().items()) {
      rows[0].push_back(column);
      for (std::size_t i = 0; i < value.size(); ++i) rows[i + 1].push_back(plain(value[i][column]));
    }
    tables += key + "\n" + aligned(rows, std::string(rows[0].size(), 'r'), 2);
  }
  return aligned(figures, "ll") + tables;
}

}  // namespace

ExitStatus inspect(const InspectOptions& options) {
  static const std::map<std::string, Json (*)(const InspectOptions&)> readers{
      {"model", of_model},          {"carbon", of_carbon},       {"price", of_prices},
      {"weather", of_weather},      {"nccl-tests", of_nccl_log}, {"ibnetdiscover", of_ibnetdiscover},
      {"slurm-topology", of_slurm}, {"smi-topo", of_smi_topo},   {"chakra", of_trace},
      {"kineto", of_trace},         {"jobs", of_jobs},           {"faults", of_faults},
      {"requests", of_requests},    {"telemetry", of_telemetry}};
  core::Names kinds;
  for (const auto& [kind, reader] : readers) kinds.push_back(kind);
  const std::string kind = kinds[for_flag("KIND", [&] { return core::choose(options.kind, kinds); })];
  refuse_unused_flags(options, kind);
  const Json found = readers.at(kind)(options);
  print(options.json ? core::to_text(found) : as_text(found));
  return done;
}

}  // namespace racktwin::cli
