#include "plan/capacity/steady_year.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/arithmetic.hpp"
#include "plan/batch/figures.hpp"
#include "sim/campaign/campaign.hpp"
#include "sim/result/summary.hpp"

namespace racktwin::plan {

SteadyYear::SteadyYear(core::Node document) {
  for (const char* key : {"jobs", "scheduler", "replicas", "known_lengths"}) document.erase(key);
  core::assign(document, "duration=1 year");
  hardware_ = sim::resolve_scenario(document);
  if (!hardware_.failures.draws_faults()) return;

  document.erase("failures");
  const int spares = hardware_.failures.spares;
  core::assign(document, spares > 0 ? fmt::format("failures.spares={}", spares) : "failures=none");
  hardware_ = sim::resolve_scenario(std::move(document));
}

core::Json SteadyYear::with(const std::vector<int>& busy_gpus) const {
  core::Node jobs{.kind = core::Node::Kind::list};
  for (int pool = 0; pool < core::count_of(busy_gpus); ++pool) {
    if (busy_gpus[pool] == 0) continue;
    core::Node& job = jobs.children.emplace_back(
        core::parse_value(fmt::format("{{duration: 1 year, gpus: {}}}", busy_gpus[pool]), {}));
    job.put("pool", core::Node::scalar(hardware_.pool(pool).written_cluster.name));
  }
  if (jobs.children.empty()) return sim::summarise(hardware_, sim::run_campaign(hardware_, false));

  core::Node document = hardware_.resolved;
  document.put("jobs", jobs);
  const sim::Scenario loaded = sim::resolve_scenario(std::move(document));
  return sim::summarise(loaded, sim::run_campaign(loaded, false));
}

double figure_a_year(const core::Json& summary, const std::string& key) {
  return figure_at(summary, key).value_or(0) * (year / Seconds(summary.at("duration_s").get<double>()));
}

Dollars utilities_a_year(const core::Json& summary) {
  Dollars sum;
  for (const std::string bill : {"energy", "demand", "water"})
    sum += Dollars(figure_a_year(summary, "cost.breakdown." + bill));
  return sum;
}

}  // namespace racktwin::plan
