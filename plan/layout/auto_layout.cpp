#include "plan/layout/auto_layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/text.hpp"
#include "plan/frontier/job_trials.hpp"
#include "sim/scenario/doubts.hpp"
#include "sim/sections/defaults.hpp"
#include "sim/work/doubts.hpp"

namespace racktwin::plan {
namespace {

using core::Node;

constexpr double usual_tokens_per_step = 1 << 22;

bool says_auto(const Node& job) {
  const Node* written = job.find("parallelism");
  return written != nullptr &&
         (core::lower(written->text) == "auto" || core::lower(written->text_of("preset")) == "auto");
}

/// The keys of `parallelism` that a search leaves as they are.
Node unsearched_keys(const Node& job) {
  Node kept{.kind = Node::Kind::map, .where = job.where};
  const Node* written = job.find("parallelism");
  for (const char* key : {"schedule", "order"}) {
    const Node* value = written != nullptr ? written->find(key) : nullptr;
    if (value != nullptr && value->text != "interleaved") kept.put(key, *value);
  }
  return kept;
}

/// Beside `preset: auto`, a key narrows the search to its values.
template <class Choices>
Choices choices_in(const Node& job, const std::string& path, core::Reader& reader) {
  Choices choices;
  if (!says_auto(job) || job.find("parallelism")->kind != Node::Kind::map) return choices;
  Node written = *job.find("parallelism");
  for (const char* key : {"preset", "schedule", "order"}) written.erase(key);
  reader.attempt(written, path + ".parallelism", [&] { reader.read(written, choices); });
  return choices;
}

/// Takes the layout out of a job, and leaves one that any GPU count can run. Returns the global batch as written.
std::optional<int> clear_layout(Node& job, const std::string& path, core::Reader& reader) {
  job.put("parallelism", unsearched_keys(job));
  Node* batch = job.find("batch");
  if (batch == nullptr || batch->kind != Node::Kind::map) return std::nullopt;
  workloads::Batch written;
  reader.attempt(*batch, path + ".batch", [&] { reader.read(*batch, written); });
  batch->erase("global");
  batch->erase("micro");
  return written.global;
}

void choose_batch(sim::Scenario& scenario, int index, std::optional<int> written) {
  workloads::Training& training = scenario.jobs[index].training();
  const double each = std::ceil(usual_tokens_per_step / training.batch.sequence_length / training.gpus);
  training.batch.global = written.value_or(training.gpus * static_cast<int>(each));
  scenario.resolved.find("jobs")->children[index].find("batch")->put(
      "global", Node::scalar(std::to_string(*training.batch.global)));
  if (!written) sim::note_default(scenario.resolved, fmt::format("jobs.{}.batch.global", index));
  if (!written) scenario.warnings.push_back(sim::describe_assumed_batch(index, *training.batch.global));
}

/// Serving without a layout would otherwise be said to leave its overlap unused, and training its expert features.
void drop_doubts_of_layout(int index, std::vector<std::string>& warnings) {
  std::erase_if(warnings, [&](const std::string& warning) {
    return core::contains(warning, fmt::format("jobs.{}.", index)) &&
           (core::contains(warning, sim::expert_parallelism) || core::contains(warning, "parallelism.attention_data"));
  });
}

OpenScenario open_jobs(const Node& original, std::vector<int> indices) {
  Node document = original;
  core::Reader reader;
  OpenScenario open;
  std::vector<std::optional<int>> batches;
  for (const int index : indices) {
    Node& job = document.find("jobs")->children[index];
    const std::string path = fmt::format("jobs.{}", index);
    if (modelled_kind(job) == "serving") {
      open.fleets.push_back({index, choices_in<WorkerChoices>(job, path, reader)});
      write_workers("{}", job);
    } else {
      open.jobs.push_back({index, choices_in<LayoutChoices>(job, path, reader)});
      batches.push_back(clear_layout(job, path, reader));
    }
  }
  reader.throw_if_faulty();

  open.scenario = sim::resolve_scenario(std::move(document));
  const auto has_no_search = [&](int index) {
    const sim::Job& job = open.scenario.jobs[index];
    return std::holds_alternative<sim::ServingWork>(job.kind) ? !job.training().model.generates()
                                                              : !job.trains_transformer();
  };
  if (std::erase_if(indices, has_no_search) > 0) return open_jobs(original, indices);

  for (std::size_t i = 0; i < open.jobs.size(); ++i) choose_batch(open.scenario, open.jobs[i].index, batches[i]);
  for (const int index : indices) {
    if (open.scenario.jobs[index].training().has_experts()) drop_doubts_of_layout(index, open.scenario.warnings);
  }
  return open;
}

}  // namespace

OpenScenario open_layouts(const Node& document, bool all) {
  Node listed = document;
  std::vector<int> indices;
  if (Node* jobs = listed.find("jobs"); jobs != nullptr && jobs->kind != Node::Kind::null) {
    for (int index = 0; const Node& job : core::Reader::items(*jobs)) {
      const std::string kind = modelled_kind(job);
      const bool has_search = kind == "training" || (kind == "serving" && job.written_at("prefill.pool") == nullptr);
      if (has_search && (all || says_auto(job))) indices.push_back(index);
      ++index;
    }
  }
  return open_jobs(listed, indices);
}

void write_layout(const Layout& layout, int global_batch, Node& job) {
  job.put("parallelism", unsearched_keys(job));
  core::assign(job, fmt::format("parallelism={{tensor: {}, pipeline: {}, virtual_stages: {}, context: {}, expert: {}, "
                                "zero: {}, sequence: {}}}",
                                layout.tensor, layout.pipeline, layout.virtual_stages, layout.context, layout.expert,
                                layout.zero, layout.tensor > 1));
  core::assign(job, fmt::format("batch={{global: {}, micro: {}}}", global_batch, layout.micro));
  core::assign(job, "recompute=" + core::name_of(layout.recompute));
}

void settle(sim::Scenario& scenario, int job, const Layout& layout) {
  workloads::Training& training = scenario.jobs[job].training();
  adopt(layout, training);
  write_layout(layout, training.global_batch(), scenario.resolved.find("jobs")->children[job]);
}

std::optional<ServingDesign> settle(sim::Scenario& scenario, const OpenFleet& fleet, const LatencyLimits& limits) {
  auto best = best_workers(scenario.resolved, fleet.index, fleet.choices, limits);
  if (best) write_workers(best->keys(), scenario.resolved.find("jobs")->children[fleet.index]);
  return best;
}

sim::Scenario settle_all(OpenScenario open) {
  if (open.is_settled()) return std::move(open.scenario);
  for (const OpenFleet& fleet : open.fleets) {
    if (settle(open.scenario, fleet, {})) continue;
    const sim::Job& job = open.scenario.jobs[fleet.index];
    const std::string key = fmt::format("jobs.{}.parallelism", fleet.index);
    throw core::InputError({{open.scenario.resolved.nearest(key).where, key, explain_no_workers(job.name, *job.gpus)}});
  }

  for (const auto& [index, choices] : open.jobs) {
    const sim::Job& job = open.scenario.jobs[index];
    const LayoutRanking ranking = search_layouts(open.scenario, job, choices, 1);
    if (ranking.layouts.empty() && !ranking.smallest) {
      const std::string key = fmt::format("jobs.{}.parallelism", index);
      throw core::InputError(
          {{open.scenario.resolved.nearest(key).where, key, explain_no_layout(open.scenario, job, ranking)}});
    }
    settle(open.scenario, index, ranking.smallest ? ranking.smallest->layout : ranking.layouts.front().layout);
  }
  // From the document again, so that the stored scenario reruns to the same result.
  return sim::resolve_scenario(std::move(open.scenario.resolved));
}

sim::Scenario resolve(const Node& document) { return settle_all(open_layouts(document, false)); }

sim::Scenario resolve_for_check(const Node& document) { return open_layouts(document, false).scenario; }

}  // namespace racktwin::plan
