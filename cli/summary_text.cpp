#include "cli/summary_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/terminal.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "sim/result/bottleneck.hpp"

namespace racktwin::cli {
namespace {

using core::Json;
using core::percent;
using core::spoken;
using Lines = std::vector<Cells>;

constexpr std::size_t most_jobs_in_full = 3;
constexpr std::size_t most_jobs_listed = 20;

double number(const Json& section, const char* key) { return section.at(key).get<double>(); }
std::string text(const Json& section, const char* key) { return section.at(key).get<std::string>(); }

template <class Q>
std::string said(const Json& section, const char* key, Q unit = Q(1)) {
  return spoken(number(section, key) * unit);
}

std::string breakdown_text(const Json& job) {
  const double step = number(job, "step_time_s");
  std::vector<std::pair<double, workloads::Activity>> parts;
  for (int index = 0; index < workloads::activity_count; ++index) {
    const auto activity = static_cast<workloads::Activity>(index);
    if (const double time = job["step_breakdown_s"].value(core::name_of(activity), 0.0); time >= 0.0005 * step)
      parts.emplace_back(time, activity);
  }
  std::ranges::sort(parts, std::greater());
  Lines rows;
  for (const auto& [time, activity] : parts)
    rows.push_back({sim::describe(activity), spoken(Seconds(time)), percent(time / step), bar(time / step)});
  return aligned(rows, "lrrl", 4);
}

std::string layout_text(const Json& job) {
  Cells parts;
  for (const char* axis : {"tensor", "context", "pipeline", "data", "expert"}) {
    if (job["parallelism"][axis] > 1) parts.push_back(fmt::format("{} {}", axis, job["parallelism"][axis].get<int>()));
  }
  parts.push_back(text(job, "precision"));
  parts.push_back(text(job, "software"));
  return core::join(parts, ", ");
}

std::string job_text(const Json& job) {
  const std::string gpus = core::counted(job["gpus"], "GPU");
  Lines lines;
  if (number(job, "wait_s") > 0) lines.push_back({"Wait", said<Seconds>(job, "wait_s")});
  if (!job.contains("step_time_s"))
    return fmt::format("{}: {} on {}\n", bold(text(job, "name")), said<Seconds>(job, "duration_s"), gpus) +
           aligned(lines, "ll", 2);
  const Seconds stretch = Seconds(number(job, "duration_s")) / number(job, "step_time_s");
  const bool trains = job.contains("model");
  lines.push_back(
      {trains ? "Time to train" : "Time to run",
       fmt::format("{} for {} (likely {} to {})", bold(said<Seconds>(job, "duration_s")),
                   trains ? core::spoken_count(number(job, "tokens")) + " tokens"
                          : core::spoken_count(number(job, "steps")) + " steps",
                   said(job["step_time_band_s"], "low", stretch), said(job["step_time_band_s"], "high", stretch))});
  if (trains) {
    const std::string memory =
        fmt::format("{} of {} a GPU", said<Bytes>(job, "peak_memory_bytes"), said<Bytes>(job, "memory_capacity_bytes"));
    lines.push_back({"Speed", fmt::format("{} tokens/s, {} MFU", core::spoken_count(number(job, "tokens_per_s")),
                                          percent(number(job, "mfu")))});
    lines.push_back({"Memory", job["fits_memory"] == true ? "fits: " + memory : alarming("does not fit: " + memory)});
    for (const auto& way : job.value("ways_to_fit", Json::array()))
      lines.push_back({"", "would fit with " + way.get<std::string>()});
  }
  lines.push_back({"Bottleneck", text(job, "bottleneck")});
  lines.push_back(
      {"Step", said<Seconds>(job, "step_time_s") + (job.contains("recorded_step_time_s")
                                                        ? ", recorded as " + said<Seconds>(job, "recorded_step_time_s")
                                                        : "")});
  const std::string what = trains ? fmt::format("{} ({} parameters) on {}; {}", text(job, "model"),
                                                core::spoken_count(number(job, "parameters")), gpus, layout_text(job))
                                  : "a trace on " + gpus;
  std::string result =
      fmt::format("{}: {}\n", bold(text(job, "name")), what) + aligned(lines, "ll", 2) + breakdown_text(job);
  if (!job.contains("sensitivity")) return result;
  Lines gains;
  for (const auto& [doubled, effect] : job["sensitivity"].items()) {
    gains.push_back({doubled == "flops"
                         ? "FLOP/s"
                         : core::replace_all(core::replace_all(core::replace_all(doubled, "_", " "), "nic", "NIC"),
                                             "nvlink", "NVLink"),
                     said<Seconds>(effect, "step_time_s"),
                     fmt::format("{:+.1f}% throughput", 100 * (number(effect, "speedup") - 1))});
  }
  return result + "  With twice the\n" + aligned(gains, "lrr", 4);
}

std::string jobs_table(const Json& jobs) {
  Lines rows{{"job", "GPUs", "wait", "duration", "step", "memory"}};
  for (const Json& job : jobs) {
    if (rows.size() > most_jobs_listed)
      return aligned(rows, "lrrrrl") +
             fmt::format("and {} more; --json lists them all\n\n", jobs.size() - most_jobs_listed);
    rows.push_back({text(job, "name"), core::grouped(job["gpus"]), said<Seconds>(job, "wait_s"),
                    said<Seconds>(job, "duration_s"),
                    job.contains("step_time_s") ? said<Seconds>(job, "step_time_s") : "",
                    !job.contains("model")       ? ""
                    : job["fits_memory"] == true ? "fits"
                                                 : alarming("does not fit")});
  }
  return aligned(rows, "lrrrrl") + "\n";
}

void add_site_lines(const Json& summary, Lines& lines) {
  const Json& energy = summary["energy"];
  const Json& carbon = summary["carbon"];
  lines.push_back(
      {"Energy",
       fmt::format("{} at PUE {:.2f} ({}, {}), {} of water", bold(said(energy, "facility_kwh", kilowatt_hour)),
                   number(energy, "pue"), text(energy, "cooling"), text(energy, "weather"),
                   number(energy, "water_l") < 1e4 ? core::three_figures(std::round(number(energy, "water_l"))) + " L"
                                                   : core::three_figures(number(energy, "water_l") / 1000) + " m³")});
  const Watts densest =
      energy["rack_kw"].empty()
          ? Watts{}
          : std::max_element(energy["rack_kw"].begin(), energy["rack_kw"].end())->get<double>() * kilowatt;
  lines.push_back({"Power", fmt::format("{} peak, {} in the densest rack, {} swing within a step; GPUs reach {:.0f} °C",
                                        said(energy, "peak_kw", kilowatt), spoken(densest),
                                        said(energy, "step_swing_kw", kilowatt), number(energy, "hottest_gpu_c"))});
  lines.push_back({"Carbon", fmt::format("{} at {} g/kWh{}, and {} embodied",
                                         bold(said<Kilograms>(carbon, "operational_kg") + "CO2e"),
                                         core::three_figures(number(carbon, "mean_g_per_kwh")),
                                         carbon["grid"] == "custom" ? "" : " (" + text(carbon, "grid") + ")",
                                         said<Kilograms>(carbon, "embodied_kg"))});
}

void add_cost_lines(const Json& cost, Lines& lines) {
  lines.push_back({"Cost", fmt::format("{} for this run, {} of it energy{}; {} to buy",
                                       bold(said<Dollars>(cost, "total")), said<Dollars>(cost, "energy"),
                                       cost.contains("per_gpu_hour")
                                           ? fmt::format("; ${:.2f} a GPU-hour", number(cost, "per_gpu_hour"))
                                           : "",
                                       said<Dollars>(cost, "capex"))});
  if (const Json& cloud = cost["cloud_on_demand"]; !cloud.is_null()) {
    const Json& even = cloud["break_even_utilization"];
    lines.push_back(
        {"Cloud",
         fmt::format("{} on demand{}; {}", said<Dollars>(cloud, "total"),
                     cost["cloud_spot"].is_null() ? "" : ", " + said<Dollars>(cost["cloud_spot"], "total") + " spot",
                     even.is_null()
                         ? "renting is cheaper at any utilization"
                         : fmt::format("owning beats on demand above {:.0f}% utilization", 100 * even.get<double>()))});
  }
  if (cost.contains("exchange_rates")) lines.push_back({"Currency", text(cost, "exchange_rates")});
}

}  // namespace

std::string fabric_line(const Json& fabric) {
  if (fabric["switches"] == 0) return "none";
  Cells counts;
  for (const Json& count : fabric["switches_by_tier"]) counts.push_back(core::grouped(count));
  return fmt::format("{}, {} of {} switches, {} bisection", text(fabric, "technology"),
                     core::counted(fabric["tiers"], "tier"), core::join(counts, " + "),
                     said<Bandwidth>(fabric, "bisection_bytes_per_s"));
}

std::string summary_text(const Json& summary) {
  std::string result;
  if (summary["jobs"].size() > most_jobs_in_full) {
    result = jobs_table(summary["jobs"]);
  } else {
    for (const Json& job : summary["jobs"]) result += job_text(job) + "\n";
  }
  const Json& cluster = summary["cluster"];
  Lines lines;
  add_site_lines(summary, lines);
  add_cost_lines(summary["cost"], lines);
  lines.push_back({"Fabric", fabric_line(summary["fabric"])});
  for (const Json& link : summary["fabric"]["hot_links"]) {
    lines.push_back({"", fmt::format("hottest {} link: {} at {}, mostly {}", text(link, "tier"), text(link, "link"),
                                     percent(number(link, "utilization")), text(link, "traffic"))});
  }
  lines.push_back({"Calibration", text(summary, "calibration")});
  return result +
         fmt::format("{}: {} x {} in {}, {:.0f}% allocated over {}\n", bold(text(summary, "name")),
                     core::grouped(cluster["gpus"]), text(cluster, "gpu"), core::counted(cluster["nodes"], "node"),
                     100 * number(cluster, "utilization"), said<Seconds>(summary, "duration_s")) +
         aligned(lines, "ll", 2);
}

}  // namespace racktwin::cli
