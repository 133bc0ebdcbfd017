#pragma once

#include <string>
#include <vector>

#include "racktwin/quantity.hpp"
#include "racktwin/scenario.hpp"
#include "racktwin/simulation.hpp"

namespace racktwin {

struct LayoutOptions {
  std::string job;  // Its name or position; by default the first that trains a transformer, or else serves.
  std::vector<std::string> only;  // Narrows the search, as in "tensor=4,8".
  int top = 10;
  std::string launcher;  // "megatron" or "torchtitan", or a serving stack; by default as the job's software.
  Progress progress;     // Told of each round of trials of a serving or reinforcement job.
};

struct RankedLayout {
  int tensor = 1;
  int context = 1;
  int expert = 1;
  int pipeline = 1;
  int virtual_stages = 1;
  int data = 1;
  int zero = 1;
  int micro = 1;
  std::string recompute;
  Seconds step_time;
  Bytes peak_memory;
  double mfu = 0;
};

/// A point of a serving job's frontier.
struct ServingLayout {
  std::string workers;  // Those that answer, as in "2 x (attention data 32, expert 32)".
  std::string prefill;  // Likewise; empty if they also compute the prompts.
  int clients = 0;
  double output_tokens_per_s_per_gpu = 0;
  Seconds next_token;  // Both are means.
  Seconds first_token;
  Dollars cost;  // Both are of a million output tokens.
  Joules energy;
};

/// A way to share the GPUs of reinforcement learning.
struct RolloutLayout {
  int sampling_gpus = 0;  // Zero where all take turns.
  int tensor = 1;         // Of the engines.
  int staleness = 0;
  Seconds step_time;
  double idle_share = 0;
};

struct LayoutSearch {
  std::string job;
  int gpus = 0;
  int considered = 0;
  int simulated = 0;
  std::vector<RankedLayout> layouts;  // Fastest first. All leave room for the error in memory.
  std::string why_none;
  std::vector<ServingLayout> frontier;  // Of a serving job, in place of `layouts`. The quickest for a user first.
  std::vector<RolloutLayout> splits;    // Of reinforcement learning, likewise. Fastest first.

  // Of the fastest, or of the one that serves the job's own requests best.
  std::string description;
  Seconds whole_time;  // Without faults.
  std::string launcher;
  std::vector<std::string> flags;
  std::vector<std::string> prefill_flags;

  std::vector<std::string> warnings;
  std::string json;  // What `layout --json` prints.
};

[[nodiscard]] RACKTWIN_API LayoutSearch search_layouts(const Scenario& scenario, const LayoutOptions& options = {});

}  // namespace racktwin
