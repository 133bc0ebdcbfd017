#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "power/it_power.hpp"
#include "sim/result/job_summary.hpp"
#include "sim/serving/served.hpp"

namespace racktwin::sim {
namespace {

using core::Json;

/// As the Green500 measures it: the mean draw of the run's nodes and of their part of the compute fabric, without
/// storage and cooling.
Watts linpack_power(const Scenario& scenario, const Campaign& campaign, const Job& job, const JobRecord& record) {
  const topology::Node& node = scenario.cluster.node;
  const double nodes = std::ceil(1.0 * *job.gpus / node.gpus);
  const Watts draw = record.gpu_energy / std::max(record.end - record.start, Seconds(1e-9));
  Watts fabric;
  for (const auto& line : campaign.bill.lines) fabric += line.network == "compute" ? line.power : Watts{};
  return power::node_power(node, {nodes, 1.0 * *job.gpus, draw}, 1 - scenario.facility.cooling.liquid_share).total() +
         fabric * nodes / scenario.cluster.nodes;
}

Json scaled_footprint(const Json& footprint, double factor) {
  Json scaled;
  for (const auto& [key, figure] : footprint.items()) scaled[key] = figure.get<double>() * factor;
  return scaled;
}

}  // namespace

/// A job's GPUs' energy is its own. All else, idle nodes included, is shared out by the GPU time that each job held.
void add_job_footprints(const Scenario& scenario, const Campaign& campaign, Json& summary) {
  const std::size_t count = std::min({scenario.jobs.size(), campaign.jobs.size(), summary["jobs"].size()});
  const double facility_kwh = summary["energy"]["facility_kwh"];
  double shared_kwh = facility_kwh;
  Seconds held;
  const auto held_by = [&](std::size_t i) {
    return *scenario.jobs[i].gpus * (campaign.jobs[i].end - campaign.jobs[i].start);
  };
  for (std::size_t i = 0; i < std::min(scenario.jobs.size(), campaign.jobs.size()); ++i) {
    shared_kwh -= campaign.jobs[i].gpu_energy / kilowatt_hour;
    held += held_by(i);
  }
  if (held <= Seconds{} || facility_kwh <= 0) return;
  for (std::size_t i = 0; i < count; ++i) {
    const JobRecord& record = campaign.jobs[i];
    if (!record.step) continue;
    Json& job = summary["jobs"][i];
    const double share = held_by(i) / held;
    const double kwh = record.gpu_energy / kilowatt_hour + share * shared_kwh;
    const Json footprint{{"energy_kwh", kwh},
                         {"carbon_kg", summary["carbon"]["operational_kg"].get<double>() * kwh / facility_kwh},
                         {"embodied_kg", summary["carbon"]["embodied_kg"].get<double>() * share},
                         {"cost", summary["cost"]["total"].get<double>() * share}};
    job["footprint"] = footprint;
    if (const auto& served = record.step->served) {
      job["per_million_requests"] = scaled_footprint(footprint, 1e6 / served->requests);
      if (job.contains("output_tokens")) {
        job["per_million_output_tokens"] = scaled_footprint(footprint, 1e6 / served->output_tokens);
        job["per_million_tokens"] = scaled_footprint(footprint, 1e6 / (served->input_tokens + served->output_tokens));
      }
    }
    if (!scenario.jobs[i].is_linpack()) continue;
    const Watts power = linpack_power(scenario, campaign, scenario.jobs[i], record);
    job["linpack_kw"] = power / kilowatt;
    job["gflops_per_watt"] = job["rmax_flops_per_s"].get<double>() / 1e9 / power.value();
  }
}

}  // namespace racktwin::sim
