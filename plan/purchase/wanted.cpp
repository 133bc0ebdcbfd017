#include "plan/purchase/wanted.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/arithmetic.hpp"
#include "plan/frontier/job_trials.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::plan {
namespace {

[[noreturn]] void refuse_at(const core::Node& section, const std::string& prefix, const std::string& key,
                            const std::string& message) {
  throw core::InputError({{section.nearest(key).where, prefix + key, message}});
}

void check_wanted_job(const core::Node& job, const Wanted& wanted) {
  const std::string prefix = fmt::format("jobs.{}.", wanted.index);
  for (const char* key : {"pool", "after", "federation", "min_gpus", "prefill.pool", "autoscale"}) {
    if (job.written_at(key) != nullptr)
      refuse_at(job, prefix, key, "is for the planner to decide in a purchase; remove it");
  }
  if (wanted.serves && job.written_at("requests.rate") == nullptr)
    refuse_at(job, prefix, "requests.rate", "is missing; a standing demand needs its mean rate, as in 200/s");
  if (!wanted.serves && job.find("model") == nullptr && job.find("gpus") == nullptr)
    refuse_at(job, prefix, "gpus", "is missing; only a job with a model can be sized by the planner");

  const bool has_fixed_work = job.find("tokens") != nullptr || job.find("samples") != nullptr;
  const bool batch_moves = job.written_at("batch.global") == nullptr || !wanted.terms.batch.empty();
  if (modelled_kind(job) == "training" && job.find("gpus") == nullptr && batch_moves && !has_fixed_work)
    refuse_at(job, prefix, "tokens",
              "is missing, so a run's work would follow its batch; give tokens, or a fixed batch.global");
}

void check_terms(const core::Node& block, int position, const Wanted& wanted, const std::string& kind) {
  const auto refuse_if = [&](bool is_wrong, const char* key, const char* message) {
    if (is_wrong) refuse_at(block, "plan.", fmt::format("demand.{}.{}", position, key), message);
  };
  const StandingDemand& terms = wanted.terms;
  refuse_if(wanted.serves && terms.runs_a_year, "runs_a_year", "is not for a serving job, which never ends; remove it");
  refuse_if(wanted.serves && terms.deadline, "deadline", "is not for a serving job; limit first_token or next_token");
  refuse_if(!wanted.serves && terms.first_token, "first_token", "is only for a serving job; remove it");
  refuse_if(!wanted.serves && terms.next_token, "next_token", "is only for a serving job; remove it");
  if (terms.batch.empty()) return;
  refuse_if(kind != "training", "batch", "is only for a training; remove it");
  refuse_if(terms.batch.size() != 2 || terms.batch[0] > terms.batch[1], "batch", "write it like [4096, 8192]");
}

}  // namespace

std::vector<Wanted> wanted_in(core::Node& document, const core::Node& block, const Goals& goals) {
  for (const char* key : {"pools", "fabric.import", "facility.power_limit", "facility.capacity", "cluster.wired_for"}) {
    if (document.written_at(key) != nullptr)
      refuse_at(document, "", key,
                "describes a site that exists, and a purchase sizes its own; remove it, and use plan.limits");
  }
  if (document.written_at("jobs") == nullptr) document.put("jobs", {.kind = core::Node::Kind::list});
  std::vector<core::Node>& jobs = core::Reader::items(*document.find("jobs"));
  if (jobs.empty() && document.written_at("scheduler.job_log") == nullptr &&
      document.written_at("scheduler.arrivals") == nullptr)
    refuse_at(document, "", "jobs", "is missing; a purchase needs jobs, or a job log");

  core::Names names;
  std::vector<StandingDemand> demands = goals.demand;
  for (core::Node& job : jobs) {
    if (job.find("name") == nullptr) job.put("name", core::Node::scalar(fmt::format("job-{}", names.size())));
    names.push_back(job.text_of("name"));
    if (goals.demand.empty()) demands.push_back({names.back()});
  }

  std::vector<Wanted> all;
  for (const StandingDemand& demand : demands) {
    const int position = core::count_of(all);
    const auto index = static_cast<int>(std::ranges::find(names, demand.job) - names.begin());
    const std::string key = fmt::format("demand.{}.job", position);
    if (index == core::count_of(names))
      refuse_at(block, "plan.", key, "is no job's name; " + core::suggest(demand.job, names));
    if (std::ranges::count(all, index, &Wanted::index) > 0)
      refuse_at(block, "plan.", key, "is wanted twice; keep one entry");

    const std::string kind = modelled_kind(jobs[index]);
    Wanted& wanted = all.emplace_back(Wanted{index, kind == "serving", demand});
    check_terms(block, position, wanted, kind);
    check_wanted_job(jobs[index], wanted);

    StandingDemand& terms = wanted.terms;
    terms.runs_a_year = terms.runs_a_year.value_or(1);
    terms.deadline = terms.deadline.value_or(std::min(year, goals.limits.deadline.value_or(year)));
    if (!terms.first_token) terms.first_token = goals.limits.first_token;
    if (!terms.next_token) terms.next_token = goals.limits.next_token;
  }
  return all;
}

topology::Cluster smallest_cluster(const core::Node& document) {
  core::Node bare = document.only({"cluster", "fabric", "exchange_rates"});
  core::assign(bare, "cluster.nodes=1");
  return sim::resolve_scenario(std::move(bare)).cluster;
}

core::Node trial_of(const core::Node& document, int job, int nodes) {
  core::Node trial = with_job_alone(document, job);
  core::assign(trial, fmt::format("cluster.nodes={}", nodes));
  if (const core::Node* known = document.find("known_lengths")) trial.put("known_lengths", *known);
  if (core::Node* facility = trial.find("facility")) facility->erase("outages");
  if (core::Node* hall = trial.find("hall")) hall->erase("rack_table");
  return trial;
}

}  // namespace racktwin::plan
