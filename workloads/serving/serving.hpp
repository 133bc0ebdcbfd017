#pragma once

#include <optional>
#include <string>

#include "workloads/graph/recipe.hpp"
#include "workloads/serving/arrivals.hpp"

namespace racktwin::workloads {

struct Autoscale {
  int least = 1;
  double target = 32;
  Seconds every{30};
  Seconds cooldown{300};
  std::optional<Seconds> cold_start;
};

enum class RequestRouting { least_loaded, prefix };
inline core::Names names(RequestRouting /*unused*/) { return {"least-loaded", "prefix"}; }

/// How one worker splits a model.
struct WorkerLayout {
  int tensor = 1;
  int attention_data = 1;
  int pipeline = 1;
  int expert = 1;

  [[nodiscard]] int gpus() const { return tensor * attention_data * pipeline; }
  [[nodiscard]] Parallelism as_parallelism() const {
    return {.tensor = tensor, .pipeline = pipeline, .expert = expert, .zero = 0, .attention_data = attention_data};
  }
};

/// Workers that compute prompts, and hand their caches to those that write the answers.
struct PrefillWorkers {
  int gpus = 0;
  WorkerLayout parallelism;
  std::string pool;  // Empty where they are of the job's own GPUs.
};

/// Where prompts' caches are kept beside the GPUs' memory.
struct CacheOffload {
  Bytes host;
  Bytes storage;
  Bandwidth storage_bandwidth{10e9};
};

/// A small head drafts tokens, and the model checks them all in one pass.
struct Speculation {
  int tokens = 1;
  double acceptance = 0.8;

  /// The mean gain of a pass: the drafts before the first refused one, and one token of the model's own.
  [[nodiscard]] double tokens_a_pass() const;
};

/// What a serving job adds to a model, a stack, a split and a precision.
struct Serving {
  std::optional<Arrivals> requests;
  Seconds round_trip;
  std::optional<int> max_batch;
  Seconds max_wait;
  std::optional<Precision> weight_precision;
  std::optional<Precision> cache_precision;
  bool prefix_cache = true;
  std::optional<CacheOffload> cache_offload;
  int response_cache = 0;
  RequestRouting routing = RequestRouting::least_loaded;
  std::optional<Autoscale> autoscale;
  std::optional<PrefillWorkers> prefill;
  std::optional<Speculation> speculative;
  int redundant_experts = 0;

  /// Of the layers' weights, where the job is served as its checkpoint is stored.
  std::optional<Bytes> checkpoint_width;
  bool only_experts_are_narrow = false;
};

void declare(core::Settings& settings, Autoscale& autoscale);
void declare(core::Settings& settings, WorkerLayout& layout);
void declare(core::Settings& settings, PrefillWorkers& prefill);
void declare(core::Settings& settings, CacheOffload& offload);
void declare(core::Settings& settings, Speculation& speculation);
void declare(core::Settings& settings, Serving& serving);

}  // namespace racktwin::workloads
