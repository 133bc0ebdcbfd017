#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/spoken.hpp"
#include "sim/kinds/serving/served.hpp"
#include "sim/kinds/serving/serving_work.hpp"
#include "sim/work/bottleneck.hpp"
#include "workloads/serving/inference.hpp"
#include "workloads/serving/workers.hpp"
#include "workloads/training/layout_rules.hpp"

namespace racktwin::sim {
namespace {

using core::Json;
using workloads::Activity;

Json of_percentiles(const Percentiles& times) {
  return {
      {"mean", times.mean.value()}, {"p50", times.p50.value()}, {"p90", times.p90.value()}, {"p99", times.p99.value()}};
}

Bottleneck serving_bottleneck(const StepOutcome& run) {
  const Served& served = std::any_cast<const Served&>(run.detail);
  const Seconds busy = run.time - run.split[Activity::input_stall];
  const auto share = [&](Seconds time) { return fmt::format("{:.0f}%", 100 * (time / busy)); };
  if (served.blocked_by_cache > 0.25) {
    return {Activity::compute, fmt::format("requests wait for room in the KV cache {} of the busy time; raise the "
                                           "tensor degree, narrow the weights or the cache, or add replicas.",
                                           share(served.blocked_by_cache * busy))};
  }
  if (served.prefill && served.prefill->busy_share > 0.9) {
    return {Activity::compute, fmt::format("the prefill workers are busy {} of the time; give them more of the GPUs.",
                                           core::percent(served.prefill->busy_share))};
  }
  if (busy < 0.5 * run.time)
    return {Activity::input_stall, fmt::format("the GPUs have no request {:.0f}% of the time; fewer replicas may do.",
                                               100 * (1 - busy / run.time))};
  if (run.split.communication() > 0.25 * busy)
    return {Activity::tensor_comm,
            fmt::format("communication takes {} of the busy time; use more replicas of fewer GPUs.",
                        share(run.split.communication()))};
  if (run.split[Activity::host] > 0.25 * busy)
    return {Activity::host, fmt::format("the host takes {} of the busy time; use larger batches or a leaner stack.",
                                        share(run.split[Activity::host]))};
  const Seconds by_memory = run.split[Activity::compute] - run.split.tensor_bound;
  return {
      Activity::compute,
      by_memory > run.split.tensor_bound
          ? fmt::format("memory bandwidth bounds {} of the busy time; narrower formats or larger batches would help.",
                        share(by_memory))
          : fmt::format("the tensor cores bound {} of the busy time; a narrower precision or more replicas would help.",
                        share(run.split.tensor_bound))};
}

Json summarise_tokens(const Served& served, Seconds time) {
  return {{"input_tokens", served.input_tokens},
          {"output_tokens", served.output_tokens},
          {"output_tokens_per_s", served.output_tokens / time.value()},
          {"next_token_s", of_percentiles(served.next_token)},
          {"tokens_per_s", (served.input_tokens + served.output_tokens) / time.value()},
          {"kv_cache",
           {{"capacity_tokens", served.cache_tokens},
            {"peak_bytes", std::round(served.memory.cache.value())},
            {"blocked_share", served.blocked_by_cache},
            {"evictions", served.evictions},
            {"prefix_hit_share", served.prefix_hits / served.input_tokens},
            {"offload_hit_share", served.offload_hits / served.input_tokens}}}};
}

/// The least tensor degree at which they fit with so much `cache`. `section` holds their `parallelism`.
std::string way_to_serve(workloads::Workers workers, const char* section, Bytes cache, Bytes capacity) {
  const Bytes per_token = workloads::Inference(workers.job, workers.serving).cache_per_token();
  workloads::Parallelism& layout = workers.job.parallelism;
  for (const int least = layout.tensor + 1;
       const int tensor : workloads::divisors(std::max(1, workers.job.model.heads))) {
    layout.tensor = tensor;
    workers.job.gpus = tensor * layout.attention_data * layout.pipeline;
    if (tensor < least || !conflicts(workers).empty()) continue;

    const workloads::Inference model(workers.job, workers.serving);
    const double of_cache = model.generates() ? model.cache_per_token() / per_token : 0;
    if (model.least_memory({}) + cache * of_cache <= capacity)
      return fmt::format("It would fit with {}parallelism.tensor={}", section, tensor);
  }
  return "Narrow the weights, lower max_batch, or use a GPU with more memory";
}

/// Rules the job out if these workers need more than a GPU has: `needs` with their longest request, if that is known.
void check_fit(const workloads::Workers& workers, const char* section, std::optional<Bytes> needs, Bytes capacity,
               Notes& notes) {
  const Bytes bare = workloads::Inference(workers.job, workers.serving).least_memory({});
  const Bytes least = needs.value_or(bare);
  if (least <= capacity) return;
  notes.rule_out(fmt::format("{} does not fit: {} it needs {} of a GPU's {}. {}", notes.job,
                             needs ? "with its longest request" : "before any request", core::spoken(least),
                             core::spoken(capacity), way_to_serve(workers, section, least - bare, capacity)));
}

Bytes needed(const ServingMemory& memory) {
  return memory.least <= memory.capacity ? std::min(memory.peak(), memory.capacity) : memory.least;
}

}  // namespace

void ServingWork::foresee(const topology::Gpu& gpu, Notes& notes) const {
  if (!is_annex_) check_fit(workloads::answering_workers(training, serving_), "", std::nullopt, gpu.memory, notes);
  const auto prefill = workloads::prefill_workers(training, serving_);
  if (prefill && is_annex_ == annex().has_value()) check_fit(*prefill, "prefill.", std::nullopt, gpu.memory, notes);
}

/// The verdict is that of the workers whose GPUs are fuller.
void ServingWork::summarise_memory(const Served& served, Json& summary, Notes& notes) const {
  ServingMemory fullest = served.memory;
  check_fit(workloads::answering_workers(training, serving_), "", fullest.least, fullest.capacity, notes);
  if (served.prefill) {
    const ServingMemory& prefill = served.prefill->memory;
    check_fit(*workloads::prefill_workers(training, serving_), "prefill.", prefill.least, prefill.capacity, notes);
    if (needed(prefill) / prefill.capacity > needed(fullest) / fullest.capacity) fullest = prefill;
  }
  summary.update(memory_verdict(needed(fullest), fullest.capacity));
}

void ServingWork::summarise(const StepOutcome& run, const topology::Node& node, Json& summary, Notes& notes) const {
  if (is_annex_) {
    summary["busy_share"] = 1 - run.split[Activity::input_stall] / run.time;
    summary["bottleneck"] = fmt::format("it computes prompts {} of the time.", core::percent(summary["busy_share"]));
    return;
  }

  const topology::Gpu& gpu = node.gpu;
  const bool has_narrow_weights = topology::is_quantized(serving_.weight_precision.value_or(training.precision));
  summarise_model(has_narrow_weights || topology::is_quantized(training.precision), summary);

  const Served& served = std::any_cast<const Served&>(run.detail);
  const Bottleneck bottleneck = serving_bottleneck(run);
  const Seconds gpu_time = served.replica_time * training.gpus / served.replicas;
  summary["parallelism"].update({{"data", served.replicas}, {"attention_data", training.parallelism.attention_data}});
  summary.update({{"requests", served.requests},
                  {"retried_requests", served.retried},
                  {"samples_per_s", served.requests / run.time.value()},
                  {"first_token_s", of_percentiles(served.first_token)},
                  {"latency_s", of_percentiles(served.latency)},
                  {"mean_queueing_s", served.mean_queueing.value()},
                  {"mean_batch", served.mean_batch},
                  {"busy_share", 1 - run.split[Activity::input_stall] / run.time},
                  {"response_hit_share", served.response_hits / served.requests},
                  {"replicas",
                   {{"limit", served.replicas},
                    {"peak", served.most_replicas},
                    {"mean", served.replica_time / run.time},
                    {"cold_starts", served.cold_starts},
                    {"gpu_hours", gpu_time / hour}}},
                  {"flops", served.work.value()},
                  {"mfu", served.work / (run.time * gpu.peak.of(training.precision) * training.gpus)},
                  {"weights_bytes", std::round(served.memory.weights.value())},
                  {"bottleneck", bottleneck.sentence},
                  {"bottleneck_kind", core::name_of(bottleneck.activity)}});

  if (served.sampled) summary["sampled_requests"] = *served.sampled;
  if (served.offered_load) {
    summary.update({{"sustainable_requests_per_s", served.sustainable_rate.value()},
                    {"offered_load", *served.offered_load},
                    {"keeps_up", *served.offered_load < 1}});
  }
  if (gpu.on_demand > Rent{}) summary["replicas"]["on_demand_cost"] = (gpu.on_demand * gpu_time).value();
  if (training.model.generates()) summary.update(summarise_tokens(served, run.time));

  if (served.prefill) {
    summary["prefill"] = {{"gpus", serving_.prefill->gpus},
                          {"replicas", served.prefill->replicas},
                          {"busy_share", served.prefill->busy_share},
                          {"mean_handover_s", served.prefill->mean_handover.value()}};
  }
  if (serving_.speculative) summary["tokens_a_pass"] = serving_.speculative->tokens_a_pass();

  summarise_memory(served, summary, notes);
  if (summary["fits_memory"] == true && served.offered_load >= 1) {
    notes.warnings.push_back(fmt::format(
        "{} does not keep up: it is offered {} times the {} requests a second that it sustains, so its latencies grow "
        "for as long as the load lasts; add replicas",
        notes.job, core::three_figures(*served.offered_load), core::three_figures(served.sustainable_rate.value())));
  }
}

void ServingWork::rate(const StepOutcome& run, const JobFootprint& footprint, Json& summary) const {
  if (is_annex_) return;
  const auto& served = std::any_cast<const Served&>(run.detail);
  summary["per_million_requests"] = footprint.times(1e6 / served.requests);
  if (!training.model.generates()) return;
  summary["per_million_output_tokens"] = footprint.times(1e6 / served.output_tokens);
  summary["per_million_tokens"] = footprint.times(1e6 / (served.input_tokens + served.output_tokens));
}

Confidence ServingWork::confidence(const topology::Gpu& gpu) const {
  if (is_annex_) return band_of("serving");
  Confidence known = compare_with("serving", training, gpu, replica_gpus(), "a replica's GPU count of");
  known.note(training.parallelism.pipeline > 1, "serving through a pipeline");
  known.note(!training.model.generates(), "dynamic batching");
  known.note(serving_.weight_precision.has_value(), "weights in a format of their own");
  known.note(serving_.speculative.has_value(), "speculative decoding");
  known.note(serving_.cache_offload.has_value(), "an offloaded cache");
  known.note(other_pool_ != nullptr, "prefill workers in another pool");
  known.note(training.software.serving.two_batch_overlap, "two-batch overlap");
  return known;
}

void ServingWork::doubt(const topology::Node& node, Doubts& doubts) const {
  if (const auto& recorded = serving_.requests->recorded) {
    for (const auto& assumption : recorded->assumptions) doubts.add(true, "requests.trace", assumption);
  }
  ModelWork::doubt(node, doubts);
  doubts.add(
      training.software.serving.two_batch_overlap && training.parallelism.attention_data == 1 && !serving_.prefill,
      "software.serving.two_batch_overlap", "does nothing without parallelism.attention_data");

  const int most_tokens = training.software.serving.max_tokens;
  doubts.add(training.model.generates() && serving_.max_batch > most_tokens, "max_batch",
             fmt::format("is held to {}, the tokens of one pass; raise software.serving.max_tokens", most_tokens));
}

}  // namespace racktwin::sim
