#include "racktwin/simulation.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "api/access.hpp"
#include "api/outputs.hpp"
#include "core/outputs/output_folder.hpp"
#include "core/settings/flag.hpp"
#include "plan/batch/figures.hpp"
#include "plan/settled.hpp"
#include "sim/result/job_summary.hpp"
#include "sim/result/open_metrics.hpp"
#include "sim/result/summary.hpp"
#include "sim/scenario/job_step.hpp"
#include "sim/sensitivity.hpp"
#include "workloads/trace/chakra_export.hpp"
#include "workloads/training/training_step.hpp"

namespace racktwin {
namespace {

void add_sensitivity(const sim::Scenario& scenario, core::Json& summary) {
  for (std::size_t job = 0; job < scenario.jobs.size(); ++job) {
    if (scenario.jobs[job].work().known_length()) continue;
    for (const auto& [doubled, step_time, speedup] :
         sim::sensitivity(scenario.home_of(scenario.jobs[job]), scenario.jobs[job])) {
      summary["jobs"][job]["sensitivity"][doubled] = {{"step_time_s", step_time.value()}, {"speedup", speedup}};
    }
  }
}

core::Files chakra_files(const sim::Scenario& scenario) {
  const auto job = std::ranges::find_if(scenario.jobs, [](const sim::Job& each) { return each.trains_transformer(); });
  if (job == scenario.jobs.end()) throw core::ValueError("the scenario has no job with a model to export; add one");
  const sim::Scenario& pool = scenario.home_of(*job);
  return workloads::export_chakra(workloads::lower_step(job->training()),
                                  power::capped(pool.cluster.node.gpu, pool.power_cap()), job->training().software);
}

Step step_in(const core::Json& job) {
  Step step{.time = Seconds(job["step_time_s"]),
            .likely_least = Seconds(job["step_time_band_s"]["low"]),
            .likely_most = Seconds(job["step_time_band_s"]["high"]),
            .bottleneck = job["bottleneck"],
            .fits_memory = job["fits_memory"]};
  if (job.contains("peak_memory_bytes")) step.peak_memory = Bytes(job["peak_memory_bytes"]);
  if (job.contains("mfu")) step.mfu = job["mfu"];
  return step;
}

Result result_of(const core::Json& summary, std::size_t declared_jobs) {
  Result result{.name = summary["name"],
                .infeasible_because = summary["infeasible_because"],
                .warnings = summary["warnings"],
                .duration = Seconds(summary["duration_s"]),
                .energy = summary["energy"]["facility_kwh"].get<double>() * kilowatt_hour,
                .design_power = summary["energy"]["design_kw"].get<double>() * kilowatt,
                .carbon = Kilograms(summary["carbon"]["operational_kg"]),
                .purchase_price = Dollars(summary["cost"]["capex"]),
                .cost = Dollars(summary["cost"]["total"]),
                .json = core::to_text(summary)};
  for (const core::Json& job : summary["jobs"]) {
    result.jobs.push_back({.name = job.value("name", ""),
                           .gpus = job.value("gpus", 0),
                           .is_logged = result.jobs.size() >= declared_jobs,
                           .wait = Seconds(job.value("wait_s", 0.0)),
                           .duration = Seconds(job.value("duration_s", 0.0)),
                           .step = job.contains("step_time_s") ? std::optional(step_in(job)) : std::nullopt});
  }
  for (const sim::Figure& figure : sim::figures()) {
    if (const auto value = plan::figure_at(summary, figure.key))
      result.figures.push_back({figure.key, figure.label, *value, sim::spoken(figure.measure, *value)});
  }
  return result;
}

const sim::Job& job_named(const sim::Scenario& scenario, const std::string& name) {
  if (scenario.jobs.empty()) throw core::ValueError("the scenario has no job; add one under `jobs`");
  core::Names known;
  for (const sim::Job& job : scenario.jobs) {
    if (name.empty() || name == std::to_string(known.size())) return job;
    known.push_back(job.name);
  }
  return scenario.jobs[core::choose(name, known)];
}

}  // namespace

Step predict_step(const Scenario& scenario, const std::string& job) {
  return api::calling(scenario, [&](const api::ScenarioState& state) {
    const sim::Scenario whole = plan::settled(state.document, state.path);
    const sim::Job& chosen = job_named(whole, job);
    const sim::Scenario& pool = whole.home_of(chosen);

    sim::JobRecord record;
    record.step = std::make_shared<sim::StepOutcome>(sim::simulate_alone(pool, chosen));
    record.step_gpus = *chosen.gpus;
    sim::Notes notes;
    return step_in(sim::summarise_job(pool, chosen, record, notes));
  });
}

Result simulate(const Scenario& scenario, const SimulationOptions& options) {
  return api::calling(scenario, [&](const api::ScenarioState& state) {
    if (options.metrics_step < Seconds(1e-3))
      throw core::InputError({"--metrics-step"}, "is too short; give at least 1 ms");

    // Settling may take a long search for layouts, but only it shows all the inputs.
    api::check_outputs(options, core::Inputs::so_far());
    const sim::Scenario resolved = plan::settled(state.document, state.path);
    api::check_outputs(options, core::Inputs::so_far());
    if (!options.chakra_folder.empty()) {
      core::write_folder(options.chakra_folder, core::FolderKind::chakra,
                         core::for_flag("--chakra", [&] { return chakra_files(resolved); }));
    }

    const bool stores = !options.result_folder.empty();
    const bool exports = !options.metrics_file.empty();
    sim::StepCache steps;
    steps.progress = options.progress;
    const sim::Campaign campaign = sim::run_campaign(resolved, stores || exports, steps);
    std::string series = core::for_flag("--metrics", [&] {
      return exports ? sim::open_metrics(resolved, campaign, {options.metrics_step, options.metrics_gpus}) : "";
    });
    core::Json summary = sim::summarise(resolved, campaign);
    if (options.sensitivity) add_sensitivity(resolved, summary);

    api::write_outputs(options, stores ? sim::result_files(resolved, campaign, summary) : core::Files{},
                       std::move(series));
    return result_of(summary, resolved.jobs.size());
  });
}

}  // namespace racktwin
