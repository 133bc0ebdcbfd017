#include "plan/settled.hpp"

#include <utility>

#include "plan/capacity/goals.hpp"
#include "plan/layout/auto_layout.hpp"
#include "plan/processes/workers.hpp"

namespace racktwin::plan {

/// A layout search moves the engine's clock on, which can show in a result's last digits. In a child it leaves this
/// process as one that reruns the stored scenario finds it.
sim::Scenario settled(core::Node document, const std::string& path) {
  OpenScenario open = open_layouts(without_blocks(std::move(document)), false);
  if (open.is_settled()) return std::move(open.scenario);
  TaskResult chosen;
  run_in_workers(
      {0}, 1, [&](int /*task*/) { return core::to_yaml(settle_all(open).resolved); },
      [&](int /*task*/, TaskResult result) { chosen = std::move(result); });
  // Where the child failed, the same search here throws the error with its place.
  return chosen.failure.empty() ? sim::resolve_scenario(core::parse_document(chosen.output, path)) : settle_all(open);
}

}  // namespace racktwin::plan
