#include "plan/check.hpp"

#include <algorithm>
#include <tuple>

#include "plan/capacity/goals.hpp"
#include "plan/layout/auto_layout.hpp"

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

}  // namespace

std::vector<std::string> check_scenario(core::Node document) {
  const Blocks blocks = take_blocks(document);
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
