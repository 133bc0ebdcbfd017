#include "plan/check.hpp"

#include <algorithm>
#include <tuple>

#include "core/text.hpp"
#include "core/units.hpp"
#include "plan/capacity/goals.hpp"
#include "plan/layout/auto_layout.hpp"
#include "sim/scenario/sizing.hpp"

namespace racktwin::plan {

namespace {

/// A value may rightly make some points invalid, but a key that does not exist spoils them all.
void check_varied_keys(const core::Node& scenario, const std::vector<Axis>& axes) {
  if (axes.empty()) return;
  const Space space{{scenario}, {""}, axes};
  space.check();
  const core::Node first = space.document(0);
  try {
    std::ignore = resolve_for_check(first);
  } catch (const core::InputError& error) {
    auto faults = error.diagnostics();
    std::erase_if(faults, [](const core::Diagnostic& fault) { return !fault.message.starts_with("unknown key"); });
    if (!faults.empty()) throw core::InputError(faults);
  }
}

/// A purchase chooses the size, so any that holds the jobs serves to check them.
void make_room_for_jobs(core::Node& document) {
  const auto is_written = [&](const std::string& key) { return document.written_at("cluster." + key) != nullptr; };
  if (document.written_at("jobs") == nullptr || std::ranges::any_of(sim::size_keys, is_written)) return;

  double gpus = 0;
  for (const core::Node& job : core::Reader::items(*document.find("jobs")))
    gpus = std::max(gpus, core::to_number(job.text_of("gpus")).value_or(0));
  if (gpus >= 1) core::assign(document, "cluster.gpus=" + core::write_number(gpus));
}

}  // namespace

std::vector<std::string> check_scenario(core::Node document) {
  const Blocks blocks = take_blocks(document);
  if (blocks.goals.is_of_a_purchase()) make_room_for_jobs(document);
  const OpenScenario open = open_layouts(document, false);
  check_varied_keys(document, blocks.sweep.axes);
  check_varied_keys(document, blocks.goals.choices);
  const auto written_name = [](const sim::Job& job) {
    return job.terms.federation ? job.terms.federation->job : job.name;
  };
  auto warnings = open.scenario.warnings;
  for (const sim::Job& job : open.scenario.jobs) {
    const auto is_it = [&](const auto& each) {
      return written_name(open.scenario.jobs[each.index]) == written_name(job);
    };
    if (std::ranges::any_of(open.jobs, is_it) || std::ranges::any_of(open.fleets, is_it)) continue;
    sim::Notes notes{.job = job.name};
    job.work().foresee(open.scenario.home_of(job).cluster.node.gpu, notes);
    warnings.insert(warnings.end(), notes.warnings.begin(), notes.warnings.end());
  }
  return warnings;
}

}  // namespace racktwin::plan
