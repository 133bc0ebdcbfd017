#include "calibrate/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <filesystem>

#include "core/spoken.hpp"
#include "core/text.hpp"
#include "sim/scenario/profile.hpp"

namespace racktwin::calibrate {
namespace {

using core::Node;

Node list_of(const core::Names& items) {
  Node list{.kind = Node::Kind::list};
  for (const auto& item : items) list.children.push_back(Node::scalar(item));
  return list;
}

/// A profile is passed on, so it names its files without their folders.
core::Names warnings_of(const Calibration& calibration, const std::vector<std::string>& files) {
  core::Names warnings = calibration.warnings_and_sick();
  for (std::string& warning : warnings) {
    for (const std::string& file : files)
      warning = core::replace_all(warning, file, std::filesystem::path(file).filename().string());
  }
  return warnings;
}

Node provenance_of(const Calibration& calibration, const Subject& subject, const Evidence& evidence,
                   const std::vector<std::string>& files) {
  Node provenance;
  const bool of_the_gpu =
      std::ranges::any_of(calibration.stages, [](const StageReport& stage) { return stage.section != "cpu"; });
  if (of_the_gpu) provenance.put("gpu", Node::scalar(subject.scenario.cluster.node.gpu.name));
  provenance.put("date", Node::scalar(core::to_iso(Seconds(static_cast<double>(std::time(nullptr)))).substr(0, 10)));
  provenance.put("scenario", Node::scalar(subject.scenario.name));
  core::Names sources;
  for (const auto& file : files)
    sources.push_back(fmt::format("{} ({} bytes)", std::filesystem::path(file).filename().string(),
                                  std::filesystem::file_size(file)));
  provenance.put("files", list_of(sources));
  Node fits;
  for (const StageReport& stage : calibration.stages) {
    Node& fit = fits.put(stage.name, {});
    fit.put("points", Node::scalar(std::to_string(stage.points)));
    fit.put("held_out", Node::scalar(std::to_string(stage.held_out)));
    fit.put("error_before", Node::scalar(core::percent(stage.before)));
    fit.put("error_after", Node::scalar(core::percent(stage.after)));
    fit.put("undetermined", list_of(stage.undetermined));
  }
  provenance.put("fits", fits);
  Node observed;
  for (const auto& [name, figure] : evidence.observed) observed.put(name, Node::scalar(figure));
  if (!evidence.observed.empty()) provenance.put("observed", observed);
  if (!calibration.sick.empty())
    provenance.put("far_too_slow", Node::scalar(core::counted(std::ssize(calibration.sick), "sweep")));
  return provenance;
}

/// For plots. A long list is thinned evenly, so that the profile stays small.
Node points_of(const StageReport& stage) {
  static constexpr std::size_t most_points = 1000;
  const auto thinned = [](const std::vector<double>& values) {
    core::Names kept(std::min(values.size(), most_points));
    for (std::size_t i = 0; i < kept.size(); ++i)
      kept[i] = fmt::format("{:.5g}", values[i * values.size() / kept.size()]);
    return list_of(kept);
  };
  Node points;
  points.put("unit", Node::scalar(stage.name == "power" ? "W" : "s"));
  points.put("measured", thinned(stage.measured));
  points.put("before", thinned(stage.predicted_before));
  points.put("after", thinned(stage.predicted_after));
  return points;
}

std::string as_flow(const sim::Correction& curve) {
  core::Names sizes;
  core::Names factors;
  for (const double size : curve.sizes) sizes.push_back(fmt::format("{:.0f}", size));
  for (const double factor : curve.factors) factors.push_back(fmt::format("{:.3f}", factor));
  return fmt::format("{{op: {}, ranks: {}, domains: {}, sizes: [{}], factors: [{}]}}", core::name_of(curve.op),
                     curve.ranks, curve.domains, core::join(sizes, ", "), core::join(factors, ", "));
}

}  // namespace

std::string write_profile(const Calibration& calibration, const Subject& subject, const Evidence& evidence,
                          const std::vector<std::string>& files) {
  Node profile;
  profile.put("profile_version", Node::scalar(std::to_string(sim::profile_version)));
  profile.put("provenance", provenance_of(calibration, subject, evidence, files));
  for (const StageReport& stage : calibration.stages) {
    for (const auto& parameter : stage.fitted)
      core::assign(profile, fmt::format("{}.{}={}", stage.section, parameter.key, parameter.after));
    if (const auto& steps = stage.steps) {
      core::assign(profile,
                   fmt::format("{}.measured={{experts: {}, fewest_gpus: {}, most_gpus: {}, spread: {:.3f}}}",
                               stage.section, steps->experts, steps->fewest_gpus, steps->most_gpus, steps->spread));
      core::assign(profile, stage.section + ".measured.gpu", Node::scalar(steps->gpu));
    }
  }
  if (calibration.disk)
    core::assign(profile,
                 fmt::format("hardware.cluster.node.host.disk_bandwidth={:.0f} kB/s", calibration.disk->value() / 1e3));
  for (std::size_t i = 0; i < calibration.corrections.size(); ++i) {
    core::assign(profile,
                 fmt::format("hardware.collectives.corrections.{}={}", i, as_flow(calibration.corrections[i])));
  }
  Node points;
  for (const StageReport& stage : calibration.stages) points.put(stage.name, points_of(stage));
  if (!calibration.stages.empty()) profile.put("points", points);
  if (const core::Names warnings = warnings_of(calibration, files); !warnings.empty())
    profile.put("warnings", list_of(warnings));
  return "# A racktwin calibration profile. Apply it with `cluster: {calibration: THIS_FILE}`.\n" +
         core::to_yaml(profile);
}

}  // namespace racktwin::calibrate
