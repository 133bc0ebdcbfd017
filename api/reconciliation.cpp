#include "racktwin/reconciliation.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "api/access.hpp"
#include "api/outputs.hpp"
#include "api/prometheus.hpp"
#include "calibrate/profile.hpp"
#include "calibrate/reconcile/gap_fit.hpp"
#include "calibrate/reconcile/reconciliation.hpp"
#include "calibrate/telemetry/telemetry_file.hpp"
#include "core/files/file.hpp"
#include "core/settings/flag.hpp"
#include "plan/capacity/goals.hpp"
#include "plan/frontier/job_trials.hpp"
#include "plan/report/reconcile_page.hpp"
#include "plan/settled.hpp"

namespace racktwin {
namespace {

bool is_address(const std::string& file) { return file.starts_with("http://") || file.starts_with("https://"); }

api::PrometheusRange range_of(const ReconcileOptions& options) {
  if (options.from.empty() || options.to.empty())
    throw core::InputError({"--from"}, "a Prometheus address needs a range; give --from and --to, as in 2027-01-01");
  const api::PrometheusRange range{core::for_flag("--from", [&] { return core::parse_instant(options.from); }),
                                   core::for_flag("--to", [&] { return core::parse_instant(options.to); })};
  if (range.to <= range.from || range.to - range.from > year)
    throw core::InputError({"--to"}, "must be within a year after --from");
  return range;
}

/// A job log among the files goes into the scenario.
calibrate::Telemetry telemetry_of(const ReconcileOptions& options, core::Node& document) {
  calibrate::TelemetryHints hints{options.column, options.unit, options.time_zone, {}, options.rows};
  if (!options.date_order.empty()) hints.date_order = core::choice<core::DateOrder>("--date-order", options.date_order);

  calibrate::Telemetry telemetry;
  for (const std::string& file : options.files) {
    if (is_address(file)) {
      api::fetch_from_prometheus(file, range_of(options), telemetry);
    } else if (const std::string text = core::read_text(file); !calibrate::is_job_log(text)) {
      calibrate::read_telemetry(text, file, hints, telemetry);
    } else {
      core::assign(document, "scheduler.job_log.file", core::Node::scalar(std::filesystem::absolute(file), {file}));
      document.find("scheduler")->find("job_log")->erase("preset");
    }
  }
  telemetry.finish();
  return telemetry;
}

/// Measured requests are replayed, and a scenario without dates begins with the first reading.
void align_with(const calibrate::Telemetry& telemetry, core::Node& document) {
  if (core::Node* jobs = document.find("jobs"); jobs != nullptr && !telemetry.request_log.empty()) {
    std::vector<core::Node>& listed = core::Reader::items(*jobs);
    const auto serving = std::ranges::find(listed, "serving", plan::modelled_kind);
    if (serving != listed.end() && serving->written_at("requests.trace") == nullptr) {
      serving->erase("requests");
      core::assign(*serving, "requests.trace",
                   core::Node::scalar(std::filesystem::absolute(telemetry.request_log), {telemetry.request_log}));
    }
  }

  std::optional<core::Instant> first;
  for (const auto& [key, channel] : telemetry.channels) {
    const Seconds time = channel.readings().front().time - channel.stretch() / 2;
    if (calibrate::is_date(time)) first = std::min(time, first.value_or(time));
  }
  if (!first || document.written_at("start") != nullptr) return;
  core::Node logged = document;
  logged.erase("jobs");
  if (document.written_at("scheduler.job_log") == nullptr ||
      !sim::resolve_scenario(plan::without_blocks(logged)).scheduler.log->start)
    core::assign(document, "start=" + core::to_iso(Seconds(std::floor(first->value()))));
}

std::optional<calibrate::Gauge> meter_named(const std::string& word) {
  if (word.empty()) return std::nullopt;
  return static_cast<calibrate::Gauge>(core::for_flag("--meter", [&] {
    return core::choose(word, {"site", "it", "nodes", "node", "gpu"});
  }));
}

Reconciliation reconciliation_of(const core::Json& summary) {
  Reconciliation result{.verdict = summary["verdict"],
                        .remarks = plan::reconciled_remarks(summary),
                        .warnings = summary["warnings"],
                        .json = core::to_text(summary)};
  for (const core::Json& each : summary["measures"])
    result.measures.push_back(
        {each["name"], each["unit"], each["points"], each["measured"], each["simulated"], each["error"]});
  return result;
}

}  // namespace

Reconciliation reconcile(const Scenario& scenario, const ReconcileOptions& options) {
  return api::calling(scenario, [&](const api::ScenarioState& state) {
    const bool fits = !options.profile.empty();
    const auto meter = meter_named(options.meter);
    core::Node document = state.document;
    // A new fit starts from the catalog, so the scenario may already name the profile that it is about to write.
    if (core::Node* cluster = document.find("cluster"); cluster != nullptr && fits) cluster->erase("calibration");

    const calibrate::Telemetry telemetry = telemetry_of(options, document);
    align_with(telemetry, document);
    sim::Scenario twin = plan::settled(document, state.path);
    if (fits) api::check_output(options.profile, api::profile_file, options.overwrites, core::Inputs::so_far());
    if (!options.page.empty())
      api::check_output(options.page, api::report_file, options.overwrites, core::Inputs::so_far());
    if (fits && !options.page.empty() && core::real_path(options.page) == core::real_path(options.profile))
      throw core::InputError({"--html"}, "is also the profile; name another file");

    const core::Names warnings = twin.warnings;
    const auto fit = fits ? std::optional(calibrate::fit_gaps(twin, telemetry, meter)) : std::nullopt;
    twin.warnings = warnings;
    const core::Json summary = calibrate::reconcile(twin, telemetry, meter, fit ? &*fit : nullptr);

    if (fit) {
      if (fit->stages.empty())
        throw core::ValueError("there is no power, step time or latency to fit, so no profile was written");
      core::Names files = options.files;
      std::erase_if(files, is_address);
      core::write_file(options.profile, calibrate::write_profile(*fit, {document, twin}, {}, files));
    }
    if (!options.page.empty()) core::write_file(options.page, plan::reconcile_report(summary));
    return reconciliation_of(summary);
  });
}

}  // namespace racktwin
