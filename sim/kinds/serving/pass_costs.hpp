#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/step/prices.hpp"
#include "workloads/graph/kernel_time.hpp"
#include "workloads/serving/inference.hpp"

namespace racktwin::sim {

/// What is in one forward pass of one replica.
struct Pass {
  int decoding = 0;            // Sequences that already have a token,
  double cached_keys = 0;      // with so many keys in all.
  int prompt_tokens = 0;       // Or samples of listed layers.
  int emitting = 0;            // Sequences that get a token or their answer.
  workloads::Prompts prompts;  // Of the attention rank that has the most.
  Seconds loading;             // Of offloaded caches, layer by layer beside the kernels.
};

/// Adds a prompt's next `length` tokens, each attending to `keys` on average.
void add_chunk(workloads::Prompts& prompts, int length, double keys);

/// Prices passes with the kernel and collective models, once for each size, and accounts for those that ran.
class PassCosts {
 public:
  /// A part of a pass that its size alone decides.
  struct Part {
    workloads::PassSize size;
    TimeSplit split;
    Seconds time;
    workloads::KernelLoad load;
    double uses = 0;
  };

  struct Priced {
    Part* body = nullptr;
    Part* head = nullptr;
    Seconds prompts;  // Their attention,
    Seconds answers;  // and that of the running sequences.
    Seconds waiting;  // For the host's launches, or for offloaded caches.

    [[nodiscard]] Seconds time() const { return body->time + prompts + answers + waiting + head->time; }
  };

  /// `program` is that of the model's replicas in the graph of `prices`.
  PassCosts(const workloads::Inference& model, const StepSetup& setup, Prices& prices, int program);

  [[nodiscard]] Priced price(const Pass& pass);
  /// What one more cached key adds to a pass that has some.
  [[nodiscard]] Seconds per_cached_key(const Pass& pass) const { return per_key_ * own_share(pass); }
  /// `pass` is the mean of so many. Returns what one GPU draws in it above idle.
  Watts book(const Priced& pass, double times);

  /// The sum over all passes,
  [[nodiscard]] TimeSplit booked() const;
  /// and the mean share of the power limit that they draw.
  [[nodiscard]] double mean_draw() const;
  /// Adds the traffic of all passes to the prices. Call it once.
  void count_traffic();

 private:
  using Lowering = std::vector<workloads::Repeated> (workloads::Inference::*)(workloads::PassSize) const;
  struct Parts {
    Lowering lower = nullptr;
    std::unordered_map<std::uint64_t, Part> by_size;
    std::vector<const Part*> in_order;  // Of their first use, so that sums do not depend on the hash.
  };

  Part& part(Parts& parts, int own, int all);
  /// Of so many sequences, those on the attention rank that has the most.
  [[nodiscard]] int on_busiest_rank(int sequences) const;
  [[nodiscard]] double own_share(const Pass& pass) const;

  const workloads::Inference& model_;
  const StepSetup& setup_;
  Prices& prices_;
  int program_;
  Seconds per_key_;
  Seconds eager_launches_;  // A pass with prompts has no CUDA graph, so the host launches each kernel.
  Parts bodies_{&workloads::Inference::body};
  Parts heads_{&workloads::Inference::head};
  TimeSplit unlisted_;
  Seconds at_the_limit_;  // The time in which the passes' energy would be drawn there.
};

}  // namespace racktwin::sim
