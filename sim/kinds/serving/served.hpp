#pragma once

#include <optional>
#include <vector>

#include "core/quantity.hpp"

namespace racktwin::sim {

struct Percentiles {
  Seconds mean, p50, p90, p99;
};

/// All zero for no times.
[[nodiscard]] Percentiles percentiles_of(const std::vector<double>& seconds);

/// Of one GPU.
struct ServingMemory {
  Bytes capacity;
  Bytes weights;
  Bytes workspace;  // With the stack's reserve.
  Bytes cache;      // The most that running requests held.
  Bytes least;      // In all, to serve the longest request alone.

  [[nodiscard]] Bytes peak() const { return weights + workspace + cache; }
};

/// Of the workers that only compute prompts.
struct PrefillRecord {
  int replicas = 0;
  double busy_share = 0;
  ServingMemory memory;
  Seconds mean_handover;
};

/// What became of a serving job's requests.
struct Served {
  double requests = 0;
  std::optional<double> sampled;  // Of those, where windows stand for the whole load.
  double retried = 0;             // After a fault.
  double input_tokens = 0;
  double output_tokens = 0;
  Flops work;  // The model's, for the requests that reached a replica.
  Seconds last_arrival;
  Frequency sustainable_rate;          // Of the whole fleet. These two are for requests that come at a rate.
  std::optional<double> offered_load;  // That rate over this one.
  Percentiles first_token;             // From a request's sending, with the round trip.
  Percentiles next_token;              // Each request's mean time between its tokens.
  Percentiles latency;
  Seconds mean_queueing;                  // Until a request's first pass starts.
  std::vector<double> first_token_times;  // These two are in seconds, for each request of a trace.
  std::vector<double> latency_times;

  ServingMemory memory;
  double cache_tokens = 0;  // That one replica has room for.
  double mean_batch = 0;
  double prefix_hits = 0;   // Tokens.
  double offload_hits = 0;  // Of those, the ones that were read back.
  double response_hits = 0;
  double evictions = 0;
  double blocked_by_cache = 0;  // Share of the busy time in which a request waited for room in the cache.

  std::optional<PrefillRecord> prefill;
  double busy_share = 0;  // This and the rest are of the workers that answer.
  int replicas = 0;
  int most_replicas = 0;  // That ran at one time.
  int cold_starts = 0;
  Seconds replica_time;

  /// Makes its counts those of so many such runs.
  void repeat(double times);
};

}  // namespace racktwin::sim
