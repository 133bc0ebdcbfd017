#include "plan/capacity/standing_demand.hpp"

#include "core/text.hpp"

namespace racktwin::plan {

void declare(core::Settings& settings, StandingDemand& demand) {
  settings.normalise = [](core::Node& node) {
    core::Node* growth = node.find("growth");
    if (growth == nullptr) return;
    for (const char* yearly : {"a year", "per year", "/year", "/yr"})
      growth->text = core::trim(core::replace_all(core::lower(growth->text), yearly, ""));
  };
  settings.add("job", demand.job, "The name of one of the `jobs`.").required();
  settings.add("runs_a_year", demand.runs_a_year, "Of a job that ends. A serving job has its rate all the time.")
      .within(0.01, most_runs_a_year)
      .by_default("1");
  settings.add("deadline", demand.deadline, "The longest that one run may take.")
      .within(1, year.value())
      .by_default("limits.deadline, else a year");
  settings.add("batch", demand.batch, "The least and the most that a training's global batch may be.").positive();
  settings.add("growth", demand.growth, "From each year to the next, as in 50%.").within(-0.99, 20);
  settings.add("first_token", demand.first_token, "Its 99th percentile at the day's peak.")
      .positive()
      .by_default("limits.first_token");
  settings.add("next_token", demand.next_token, "Likewise.").positive().by_default("limits.next_token");
}

}  // namespace racktwin::plan
