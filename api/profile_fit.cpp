#include <nlohmann/json.hpp>

#include "api/access.hpp"
#include "api/outputs.hpp"
#include "calibrate/profile.hpp"
#include "core/json.hpp"
#include "core/settings/flag.hpp"
#include "core/text.hpp"
#include "plan/capacity/goals.hpp"
#include "plan/processes/workers.hpp"
#include "racktwin/calibration.hpp"

namespace racktwin {
namespace {

core::Json as_json(const calibrate::Calibration& calibration, const std::string& profile) {
  core::Json report{{"profile", profile},
                    {"fits", core::Json::array()},
                    {"sick", calibration.sick},
                    {"warnings", calibration.warnings}};
  for (const calibrate::StageReport& stage : calibration.stages) {
    core::Json parameters = core::Json::object();
    for (const auto& fitted : stage.fitted)
      parameters[fitted.key] = {{"before", fitted.before}, {"after", fitted.after}, {"spread", fitted.spread}};
    report["fits"].push_back({{"name", stage.name},
                              {"points", stage.points},
                              {"held_out", stage.held_out},
                              {"error_before", stage.before},
                              {"error_after", stage.after},
                              {"parameters", parameters},
                              {"undetermined", stage.undetermined}});
  }
  return report;
}

FitResult result_of(const calibrate::Calibration& calibration, const std::string& profile) {
  FitResult result{.warnings = calibration.warnings_and_sick(), .json = core::to_text(as_json(calibration, profile))};
  result.disk = calibration.disk;
  for (const calibrate::StageReport& stage : calibration.stages) {
    result.stages.push_back(
        {stage.name, stage.points, stage.held_out, stage.before, stage.after, {}, stage.undetermined});
    for (const auto& [key, before, after, spread] : stage.fitted)
      result.stages.back().fitted.push_back({key, before, after, spread});
  }
  return result;
}

}  // namespace

FitResult fit_profile(const Scenario& scenario, const FitOptions& options) {
  return api::calling(scenario, [&](const api::ScenarioState& state) {
    api::require_at_least("--jobs", options.workers, 1);
    if (options.profile.empty()) throw core::InputError({"--out"}, "is empty; name a file for the profile");

    // A new fit starts from the catalog, so the scenario may already name the profile that it is about to write.
    core::Node document = plan::without_blocks(state.document);
    if (core::Node* cluster = document.find("cluster")) cluster->erase("calibration");
    calibrate::Subject subject{.document = document, .gpus = options.gpus};
    subject.scenario = *subject.hardware_with({});
    if (!options.op.empty()) subject.op = core::choice<workloads::Collective>("--op", options.op);
    calibrate::Evidence evidence;
    for (const auto& file : options.files) calibrate::read_evidence(file, subject, evidence);
    api::check_output(options.profile, api::profile_file, options.overwrites, core::Inputs::so_far());

    const auto on_stage = [&](const std::string& stage) {
      if (options.on_stage) options.on_stage(stage);
    };
    const auto tabulate = [&](int count, const auto& value_at) {
      return plan::tabulate_in_workers(count, options.workers, value_at);
    };
    const auto calibration = calibrate::calibrate(subject, evidence, options.keep_slow, on_stage, tabulate);

    FitResult result = result_of(calibration, options.profile);
    if (calibration.stages.empty() && !calibration.disk) {
      result.warnings.insert(result.warnings.begin(), "no measurement is left to fit, so no profile was written");
      throw core::ValueError(core::join(result.warnings, "\n"));
    }
    core::write_file(options.profile, calibrate::write_profile(calibration, subject, evidence, options.files));
    return result;
  });
}

}  // namespace racktwin
