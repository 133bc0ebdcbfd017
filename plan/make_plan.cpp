#include "plan/make_plan.hpp"

#include <filesystem>

#include "plan/capacity/designs.hpp"
#include "plan/capacity/growth.hpp"
#include "plan/capacity/node_choice.hpp"
#include "plan/purchase/purchase.hpp"

namespace racktwin::plan {
namespace {

void check_goals(const Goals& goals, const core::Node& block) {
  const auto refuse = [&](const std::string& key, const char* message) {
    throw core::InputError({{block.nearest(key).where, "plan." + key, message}});
  };
  const auto refuse_written = [&](const core::Names& keys, const char* message) {
    for (const std::string& key : keys) {
      if (block.written_at(key) != nullptr) refuse(key, message);
    }
  };

  if (goals.growth) {
    if (!goals.choices.empty() || !stated(goals.limits).empty())
      refuse("growth", "takes no choices or limits; plan those in another file");
    refuse_written({"minimize", "cost", "search_layouts", "demand", "horizon", "rent", "serving_nodes", "quotes"},
                   "has no effect on a plan of growth; remove it");
    if (goals.growth->history.absolute.empty())
      refuse_written({"growth.trend", "growth.column", "growth.date_order"}, "goes with a history; remove it");
  } else if (goals.is_of_a_purchase()) {
    refuse_written({"cost", "limits.wait"}, "has no effect on a purchase; remove it");
    return;
  } else {
    refuse_written({"rent", "serving_nodes", "quotes", "accounts"}, "is for a purchase; add plan.demand, or remove it");
  }
  if (goals.limits.chance && !goals.limits.deadline) refuse("limits.chance", "needs a deadline; add one");
}

}  // namespace

PlanResult make_plan(core::Node document, int workers, const Progress& progress) {
  if (document.find("plan") == nullptr)
    throw core::InputError(document.where, "has no `plan:` block; `racktwin init plan` prints one to start from");
  const core::Node block = *document.find("plan");

  Goals goals;
  core::Settings settings;
  declare(settings, goals);
  take_block(document, "plan", settings);
  document.erase("sweep");
  check_goals(goals, block);

  if (goals.is_of_a_purchase()) {
    if (block.find("minimize") == nullptr) goals.minimize = Objective::npv;
    return plan_purchase(std::move(document), block, std::move(goals), workers, progress);
  }

  carry_node_changes(document, goals.choices);
  const Space space{{document}, {""}, goals.choices, std::filesystem::current_path()};
  if (goals.growth)
    return plan_growth(runnable_design(space, 0, [](const std::string&) { return ""; }), *goals.growth, goals.accounts);
  space.check();
  return plan_choices(space, goals, workers, progress);
}

}  // namespace racktwin::plan
