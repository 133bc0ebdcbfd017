#include "plan/frontier/serving_frontier.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <tuple>
#include <utility>

#include "core/arithmetic.hpp"
#include "plan/frontier/job_trials.hpp"
#include "plan/frontier/serving_slice.hpp"
#include "workloads/serving/workers.hpp"
#include "workloads/training/fit_advice.hpp"
#include "workloads/training/layout_rules.hpp"

namespace racktwin::plan {
namespace {

using core::Json;
using workloads::WorkerLayout;

constexpr int widest_tensor = 16;
constexpr int deepest_pipeline = 16;
/// Requests of each client, so that the start and the end take a small part of a run.
constexpr int rounds = 5;
constexpr int most_clients = 200'000;

bool leaves_room(const Json& result) {
  const double held = result["peak_memory_bytes"].get<double>() - result["kv_cache"]["peak_bytes"].get<double>();
  return held <= workloads::safe_memory_share * result["memory_capacity_bytes"].get<double>();
}

JobChanges changes_for(const ServingDesign& design) {
  JobChanges changes;
  const core::Node keys = core::parse_value(design.keys(), {});
  for (const core::Node& key : keys.children) changes.push_back(key.key + "=" + core::to_flow(key));
  return changes;
}

/// Lower is better: by how much it is overloaded, by how much it breaks a limit, and its mean latency.
std::tuple<double, double, double> rank_of_service(const Json& result, const LatencyLimits& limits) {
  double excess = 1;
  if (limits.first_token)
    excess = std::max(excess, Seconds(result["first_token_s"]["p99"].get<double>()) / *limits.first_token);
  if (limits.next_token)
    excess = std::max(excess, Seconds(result["next_token_s"]["p99"].get<double>()) / *limits.next_token);
  return {std::max(1.0, result.value("offered_load", 0.0)), excess, result["latency_s"]["mean"]};
}

ServingFrontier unbeaten_in(ServingFrontier frontier) {
  std::ranges::stable_sort(frontier.designs, {}, [](const ServedDesign& each) {
    return std::pair{each.next_token, -each.tokens_per_s_per_gpu};
  });
  std::vector<ServedDesign> unbeaten;
  for (const ServedDesign& each : frontier.designs) {
    if (unbeaten.empty() || each.tokens_per_s_per_gpu > unbeaten.back().tokens_per_s_per_gpu) unbeaten.push_back(each);
  }
  frontier.designs = std::move(unbeaten);
  return frontier;
}

/// A worker, and what one of them does.
struct ProbedWorker {
  ServingDesign alone;
  Frequency prompts;  // When it computes nothing else.
  int most_requests = 0;

  [[nodiscard]] int gpus() const { return alone.layout.gpus(); }

  /// Requests in flight.
  [[nodiscard]] std::vector<int> loads() const {
    std::vector<int> all;
    for (int load = alone.layout.attention_data; load < most_requests; load *= 2) all.push_back(load);
    all.push_back(most_requests);
    return all;
  }
};

class ServingSearch {
 public:
  ServingSearch(const core::Node& document, int job, WorkerChoices choices, Progress progress = {})
      : slice_(slice_of(document, job)), choices_(std::move(choices)), progress_(std::move(progress)) {
    for (int stages = 1; stages <= deepest_pipeline && (workers_.empty() || !choices_.pipeline.empty()); stages *= 2)
      add_workers(stages);

    add_whole_designs();
    if (document.nearest(fmt::format("jobs.{}", job)).written_at("autoscale") == nullptr) add_split_designs();
    std::erase_if(loaded_, [](const ServedDesign& each) { return each.clients > most_clients; });
  }

  [[nodiscard]] ServingFrontier frontier() const {
    std::vector<JobChanges> runs;
    for (const ServedDesign& each : loaded_) {
      runs.emplace_back(changes_for(each.design))
          .push_back(fmt::format("requests={{clients: {}, count: {}}}", each.clients, rounds * each.clients));
    }

    ServingFrontier all{slice_.job().name, gpus() * slice_.copies, core::count_of(runs)};
    for (std::size_t i = 0; const Json& result : try_changes(slice_.lengths_only, runs, progress_)) {
      const ServedDesign& tried = loaded_[i++];
      if (result.is_null()) continue;
      const Json& million = result["per_million_output_tokens"];
      all.designs.push_back(
          {for_the_whole(tried.design), tried.clients * slice_.copies,
           result["output_tokens_per_s"].get<double>() / gpus(), Seconds(result["next_token_s"]["mean"].get<double>()),
           Seconds(result["first_token_s"]["mean"].get<double>()), Dollars(million["cost"].get<double>()),
           million["energy_kwh"].get<double>() * kilowatt_hour});
    }
    return all;
  }

  [[nodiscard]] std::optional<ServingDesign> best(const LatencyLimits& limits) const {
    std::set<std::string> seen;
    std::vector<ServingDesign> designs;
    std::vector<JobChanges> runs;
    for (const ServedDesign& each : loaded_) {
      if (seen.insert(each.design.keys()).second) runs.push_back(changes_for(designs.emplace_back(each.design)));
    }

    std::multimap<std::tuple<double, double, double>, std::size_t> ranked;
    for (std::size_t i = 0; const Json& result : try_changes(slice_.own_requests, runs, progress_)) {
      if (!result.is_null()) ranked.emplace(rank_of_service(result, limits), i);
      ++i;
    }
    if (ranked.empty()) return std::nullopt;
    return for_the_whole(designs[ranked.begin()->second]);
  }

 private:
  [[nodiscard]] const workloads::Training& job() const { return slice_.job().training(); }
  [[nodiscard]] int gpus() const { return job().gpus; }
  [[nodiscard]] const workloads::Arrivals& lengths() const { return *slice_.serving().requests; }

  [[nodiscard]] ServingDesign for_the_whole(ServingDesign design) const {
    if (design.prefill) design.prefill->gpus *= slice_.copies;
    return design;
  }

  [[nodiscard]] bool can_run(const ServingDesign& worker) const {
    workloads::Workers one{job(), {.redundant_experts = worker.redundant_experts}};
    one.job.parallelism = worker.layout.as_parallelism();
    one.job.gpus = worker.layout.gpus();
    return one.job.gpus <= gpus() && conflicts(one).empty();
  }

  [[nodiscard]] bool is_chosen(const WorkerLayout& layout) const {
    const auto among = [](const std::vector<int>& values, int value) {
      return values.empty() || std::ranges::count(values, value) > 0;
    };
    return among(choices_.tensor, layout.tensor) && among(choices_.attention_data, layout.attention_data) &&
           among(choices_.pipeline, layout.pipeline) && among(choices_.expert, layout.expert);
  }

  /// Attention ranks that do not divide the experts, such as a whole rack's, are filled up with redundant ones.
  [[nodiscard]] std::vector<ServingDesign> kinds_of_worker(int stages) const {
    std::vector<ServingDesign> found;
    for (const int tensor : workloads::divisors(job().model.heads)) {
      if (tensor > widest_tensor) break;
      found.push_back({{tensor, 1, stages, 1}});
      if (tensor > 1) found.push_back({{tensor, 1, stages, tensor}});
    }

    const int experts = job().model.experts;
    for (int ranks = 2; ranks <= experts; ++ranks) {
      const int missing = (ranks - experts % ranks) % ranks;
      const bool is_wanted = ranks == gpus() || 2 * ranks == gpus() || !choices_.attention_data.empty();
      if (missing == 0 || is_wanted) found.push_back({{1, ranks, stages, ranks}, missing});
    }
    std::erase_if(found, [&](const ServingDesign& each) { return !is_chosen(each.layout) || !can_run(each); });
    return found;
  }

  [[nodiscard]] static JobChanges burst_on_one(const ServingDesign& worker, int requests, const std::string& lengths) {
    JobChanges changes = changes_for(worker);
    changes.push_back(fmt::format("gpus={}", worker.layout.gpus()));
    changes.push_back(fmt::format("requests={{count: {}, {}}}", requests, lengths));
    return changes;
  }

  /// Those that fit, from a burst of prompts on one worker of each.
  void add_workers(int stages) {
    constexpr int prompts_a_rank = 64;
    const std::vector<ServingDesign> tried = kinds_of_worker(stages);
    std::vector<JobChanges> runs;
    runs.reserve(tried.size());
    for (const ServingDesign& worker : tried)
      runs.push_back(burst_on_one(worker, prompts_a_rank * worker.layout.attention_data * stages, "output_tokens: 1"));

    const int rank_batch = slice_.serving().max_batch.value_or(job().software.serving.max_batch);
    for (std::size_t i = 0; const Json& result : try_changes(slice_.lengths_only, runs, progress_)) {
      const ServingDesign& worker = tried[i++];
      if (result.is_null() || !leaves_room(result)) continue;

      const double batches = 1.0 * rank_batch * worker.layout.attention_data * stages;
      const double cached =
          result["kv_cache"]["capacity_tokens"].get<double>() / (*lengths().input_tokens + *lengths().output_tokens);
      if (cached >= 1)
        workers_.push_back(
            {worker, Frequency(result["samples_per_s"].get<double>()), static_cast<int>(std::min(batches, cached))});
    }
  }

  void add_whole_designs() {
    for (const ProbedWorker& worker : workers_) {
      if (gpus() % worker.gpus() != 0) continue;
      for (const int load : worker.loads()) loaded_.push_back({worker.alone, load * (gpus() / worker.gpus())});
    }
  }

  /// The split with the most decode workers, each of which ends so many `answers`, whose prefill workers keep up.
  /// Otherwise requests would queue for their first token, and the few that run would seem quick.
  void add_matched(ServingDesign design, int load, Frequency answers) {
    for (int count = (gpus() - 1) / design.layout.gpus(); count > 0; --count) {
      const int rest = gpus() - count * design.layout.gpus();
      const auto rate_of = [&](const ProbedWorker& prefill) {
        const int whole = rest / prefill.gpus();
        return rest % prefill.gpus() == 0 && prefill.alone.redundant_experts == 0 ? whole * prefill.prompts
                                                                                  : Frequency{};
      };
      const ProbedWorker& fastest = *std::ranges::max_element(workers_, {}, rate_of);
      if (rate_of(fastest) < count * answers) continue;

      design.prefill = {rest, fastest.alone.layout};
      return loaded_.push_back({design, count * load});
    }
  }

  /// A worker whose prompts are all in its prefix cache shows how fast one would be that only decodes.
  void add_split_designs() {
    const std::string cached =
        fmt::format("prefix_tokens: {}, prefixes: 1, spread: 0, turns: 1", *lengths().input_tokens - 1);
    std::vector<std::pair<ServingDesign, int>> tried;
    std::vector<JobChanges> runs;
    for (const ProbedWorker& worker : workers_) {
      if (worker.gpus() == gpus()) continue;
      for (const int load : worker.loads()) {
        tried.emplace_back(worker.alone, load);
        runs.push_back(burst_on_one(worker.alone, load, cached));
      }
    }

    for (std::size_t i = 0; const Json& result : try_changes(slice_.lengths_only, runs, progress_)) {
      const auto& [worker, load] = tried[i++];
      if (!result.is_null()) add_matched(worker, load, Frequency(result["samples_per_s"].get<double>()));
    }
  }

  ServingSlice slice_;
  WorkerChoices choices_;
  Progress progress_;
  std::vector<ProbedWorker> workers_;
  std::vector<ServedDesign> loaded_;  // Each design under each of its loads, without figures.
};

}  // namespace

void declare(core::Settings& settings, WorkerChoices& choices) {
  settings.add("tensor", choices.tensor, "Sizes to try.").positive();
  settings.add("attention_data", choices.attention_data, "Likewise.").positive();
  settings.add("pipeline", choices.pipeline, "Likewise.").positive();
  settings.add("expert", choices.expert, "Likewise.").positive();
}

std::optional<ServingDesign> best_workers(const core::Node& document, int job, const WorkerChoices& choices,
                                          const LatencyLimits& limits) {
  return ServingSearch(document, job, choices).best(limits);
}

ServingFrontier frontier_of(const core::Node& document, int job, const WorkerChoices& choices) {
  return unbeaten_in(ServingSearch(document, job, choices).frontier());
}

ServingFrontier search_serving(const core::Node& document, int job, const WorkerChoices& choices,
                               const LatencyLimits& limits, const Progress& progress) {
  const ServingSearch search(document, job, choices, progress);
  ServingFrontier frontier = unbeaten_in(search.frontier());
  frontier.best = search.best(limits);
  return frontier;
}

std::string explain_no_workers(const std::string& job, int gpus) {
  return fmt::format(
      "no layout of {} both fits and fills its {} GPUs; give it more, narrow the weights, or allow more layouts", job,
      gpus);
}

}  // namespace racktwin::plan
