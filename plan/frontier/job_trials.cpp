#include "plan/frontier/job_trials.hpp"

#include <nlohmann/json.hpp>
#include <stdexcept>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "sim/result/summary.hpp"

namespace racktwin::plan {

std::string modelled_kind(const core::Node& job) {
  if (job.find("model") == nullptr) return "";
  return job.find("kind") == nullptr ? "training" : core::lower(job.text_of("kind"));
}

std::optional<WrittenJob> job_to_search(core::Node document, const std::string& named) {
  core::Node* listed = document.find("jobs");
  if (listed == nullptr || listed->kind == core::Node::Kind::null) return std::nullopt;

  std::optional<WrittenJob> first;
  for (int index = 0; const core::Node& job : core::Reader::items(*listed)) {
    const std::string kind = modelled_kind(job);
    const bool is_meant = named.empty() || named == job.text_of("name") || named == std::to_string(index);
    if (is_meant && kind == "training") return WrittenJob{index, kind};
    if (is_meant && (kind == "serving" || kind == "rl") && !first) first = {index, kind};
    ++index;
  }
  return first;
}

core::Node with_job_alone(core::Node document, int index) {
  std::vector<core::Node>& jobs = core::Reader::items(*document.find("jobs"));
  jobs = {jobs[index]};
  for (const char* key : {"submit", "after", "deadline", "time_limit", "tenant", "qos"}) jobs.front().erase(key);
  for (const char* key : {"scheduler", "replicas", "duration", "known_lengths"}) document.erase(key);
  return document;
}

std::vector<core::Json> try_changes(const core::Node& alone, const std::vector<JobChanges>& runs,
                                    const Progress& progress) {
  const auto summary_of = [&](int run) -> std::string {
    core::Node document = alone;
    for (const std::string& change : runs[run]) core::assign(document, "jobs.0." + change);
    try {
      const sim::Scenario scenario = sim::resolve_scenario(std::move(document));
      const core::Json job = sim::summarise(scenario, sim::run_campaign(scenario, false))["jobs"].at(0);
      return job["fits_memory"] == true ? job.dump() : "null";
    } catch (const core::InputError&) {
      return "null";
    }
  };

  std::vector<core::Json> summaries(runs.size());
  int done = 0;
  run_in_workers(core::sequence(core::count_of(runs)), available_cores(), summary_of,
                 [&](int run, const TaskResult& result) {
                   if (!result.failure.empty()) throw std::runtime_error(result.failure);
                   summaries[run] = core::Json::parse(result.output);
                   if (progress) progress(++done, core::count_of(runs));
                 });
  return summaries;
}

}  // namespace racktwin::plan
