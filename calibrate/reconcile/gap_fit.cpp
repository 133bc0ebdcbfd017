#include "calibrate/reconcile/gap_fit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "core/arithmetic.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "sim/campaign/campaign.hpp"

namespace racktwin::calibrate {
namespace {

constexpr int speed_rounds = 3;
/// Draws the two factors together where the load hardly varies, and so cannot tell them apart.
constexpr double pull_together = 1e-4;

using FittedFigures = std::vector<FittedParameter>;

/// One measure of one scenario, and the figures that bear on it.
class Gap {
 public:
  Gap(const sim::Scenario& scenario, const Telemetry& telemetry, std::optional<Gauge> meter, PairedMeasure measure)
      : scenario_(scenario), telemetry_(telemetry), meter_(meter), measure_(std::move(measure)) {}

  [[nodiscard]] sim::Scenario scenario_with(const FittedFigures& parameters) const {
    core::Node document = scenario_.resolved;
    for (const FittedParameter& parameter : parameters) {
      for (const std::string& section : sections())
        core::assign(document, section + parameter.key + "=" + parameter.after);
    }
    return sim::resolve_scenario(std::move(document));
  }

  [[nodiscard]] StageReport fit() const {
    const std::size_t count = measure_.points.size();
    StageReport report{.name = measure_.name,
                       .section = is_of_power() ? "hardware" : "software." + core::lower(stack().name),
                       .points = static_cast<int>(count),
                       .held_out = static_cast<int>(count - count / 2),
                       .before = measure_.error(count / 2)};
    const PairedMeasure trial = measure_with(fitted_to(count / 2));
    report.after = trial.error(trial.points.size() - std::min<std::size_t>(trial.points.size(), report.held_out));
    if (report.after >= report.before) return report;

    report.fitted = fitted_to(count);
    const PairedMeasure fitted = measure_with(report.fitted);
    for (std::size_t index = 0; index < std::min(count, fitted.points.size()); ++index) {
      report.measured.push_back(measure_.points[index].measured);
      report.predicted_before.push_back(measure_.points[index].simulated);
      report.predicted_after.push_back(fitted.points[index].simulated);
    }
    return report;
  }

 private:
  [[nodiscard]] bool is_of_power() const { return measure_.unit == "W"; }

  [[nodiscard]] const workloads::Software& stack() const {
    const auto is_measured = [&](const sim::Job& job) {
      return job.has_model() && (job.work().replica_gpus() > 0) == (measure_.gauge != Gauge::step_time);
    };
    const auto found = std::ranges::find_if(scenario_.jobs, is_measured);
    if (found == scenario_.jobs.end())
      throw core::ValueError("only a job with a model can be fitted to its times; give it one");
    return found->training().software;
  }

  /// A profile's figure holds for each job of its stack.
  [[nodiscard]] core::Names sections() const {
    if (is_of_power()) return {""};
    core::Names all;
    for (int job = 0; job < core::count_of(scenario_.resolved.find("jobs")->children); ++job) {
      if (scenario_.jobs[job].has_model() && scenario_.jobs[job].training().software.name == stack().name)
        all.push_back(fmt::format("jobs.{}.software.", job));
    }
    return all;
  }

  [[nodiscard]] PairedMeasure measure_with(const FittedFigures& parameters) const {
    core::Names unheard;
    const auto measures = pair_measures(scenario_with(parameters), telemetry_, meter_, unheard);
    const auto found = std::ranges::find(measures, measure_.name, &PairedMeasure::name);
    return found != measures.end() ? *found : measure_;
  }

  [[nodiscard]] FittedFigures fitted_to(std::size_t count) const {
    return is_of_power() ? fit_draw(count) : fit_speed(count);
  }

  /// The secant method on the logarithms, since a queue makes latency far more than proportional to a pass.
  [[nodiscard]] FittedFigures fit_speed(std::size_t count) const {
    const auto gap_in = [&](const PairedMeasure& measure) {
      std::vector<double> gaps;
      for (const PairedPoint& point : std::span(measure.points).first(count))
        gaps.push_back(std::log(point.simulated / point.measured));
      return core::quantile(gaps, 0.5);
    };
    const auto with = [&](double speed) {
      return FittedFigures{{"kernel_speed", core::write_number(stack().kernel_speed), fmt::format("{:.4f}", speed)}};
    };

    double speed = stack().kernel_speed;
    double gap = gap_in(measure_);
    double slope = 1;
    for (int round = 0; round < speed_rounds && std::abs(gap) > 1e-3; ++round) {
      const double next = std::clamp(speed * std::exp(gap / slope), 0.3, 2.0);
      if (next == speed) break;
      const double next_gap = gap_in(measure_with(with(next)));
      slope = std::clamp((gap - next_gap) / std::log(next / speed), 0.2, 10.0);
      std::tie(speed, gap) = std::pair{next, next_gap};
    }
    return with(speed);
  }

  /// Least squares of the relative error, for a factor on the idle draw and one on what the load adds.
  [[nodiscard]] std::pair<double, double> factors(std::size_t count) const {
    const double pull = pull_together * static_cast<double>(count);
    double idle_idle = pull, load_load = pull, idle_load = -pull, idle_gap = 0, load_gap = 0;
    for (const PairedPoint& point : std::span(measure_.points).first(count)) {
      const double idle = point.when_idle / point.measured;
      const double load = point.for_load / point.measured;
      const double gap = 1 - point.simulated / point.measured;
      idle_idle += idle * idle;
      load_load += load * load;
      idle_load += idle * load;
      idle_gap += idle * gap;
      load_gap += load * gap;
    }
    const double determinant = std::max(1e-30, idle_idle * load_load - idle_load * idle_load);
    return {std::clamp(1 + (idle_gap * load_load - load_gap * idle_load) / determinant, 1e-3, 1e3),
            std::clamp(1 + (load_gap * idle_idle - idle_gap * idle_load) / determinant, 1e-3, 1e3)};
  }

  [[nodiscard]] FittedFigures fit_draw(std::size_t count) const {
    const auto [of_idle, of_load] = factors(count);
    const auto figure = [](const std::string& key, double before, double after, const char* unit = "") {
      return FittedParameter{"cluster.node." + key, fmt::format("{:.4g}{}", before, unit),
                             fmt::format("{:.4g}{}", after, unit)};
    };
    const topology::Node& node = scenario_.cluster.node;
    if (measure_.gauge != Gauge::gpu_power)
      return {figure("host.metered_idle", node.host.metered_idle, node.host.metered_idle * of_idle),
              figure("host.metered_load", node.host.metered_load, node.host.metered_load * of_load)};

    const topology::GpuPower& gpu = node.gpu.power;
    const Watts idle = std::min(of_idle * gpu.idle, 0.9 * gpu.limit);
    FittedFigures fitted{figure("gpu.power.idle", gpu.idle.value(), idle.value(), " W")};
    for (const auto& [key, share] : {std::pair{"compute_share", gpu.compute_share},
                                     {"memory_share", gpu.memory_share},
                                     {"communication_share", gpu.communication_share}}) {
      const double after = (idle + of_load * (share * gpu.limit - gpu.idle)) / gpu.limit;
      fitted.push_back(figure(std::string("gpu.power.") + key, share, std::clamp(after, 0.01, 1.0)));
    }
    return fitted;
  }

  const sim::Scenario& scenario_;
  const Telemetry& telemetry_;
  std::optional<Gauge> meter_;
  PairedMeasure measure_;
};

}  // namespace

Calibration fit_gaps(sim::Scenario& scenario, const Telemetry& telemetry, std::optional<Gauge> meter) {
  Calibration calibration;
  std::optional<std::vector<PairedMeasure>> measures;  // Of the scenario as it stands.
  for (const std::string name : {"step_time", "latency", "power"}) {
    core::Names unheard;
    if (!measures) measures = pair_measures(scenario, telemetry, meter, unheard);
    const auto measure = std::ranges::find(*measures, name, &PairedMeasure::name);
    if (measure == measures->end() || measure->points.size() < 2) continue;
    if (name == "power") meter = meter.value_or(measure->gauge);

    const Gap gap(scenario, telemetry, meter, *measure);
    const StageReport& report = calibration.stages.emplace_back(gap.fit());
    if (report.fitted.empty())
      calibration.warnings.push_back(name +
                                     ": a fit to its earlier half does not help on the later, so nothing is changed");
    scenario = gap.scenario_with(report.fitted);
    measures.reset();
  }
  return calibration;
}

}  // namespace racktwin::calibrate
