#pragma once

#include <limits>
#include <memory>
#include <vector>

#include "sim/kinds/serving/energy_use.hpp"
#include "sim/kinds/serving/offload.hpp"
#include "sim/kinds/serving/pass_costs.hpp"
#include "sim/kinds/serving/served.hpp"

namespace racktwin::sim {

inline constexpr Seconds not_due{std::numeric_limits<double>::infinity()};

/// What a run knows of its requests, whoever serves them.
struct RequestRecords {
  struct Times {
    Seconds sent;
    Seconds first_token;
    Seconds done;
  };

  const workloads::RequestLog& log;
  std::vector<Times> times;  // By request.
};

/// What the servers of one layout share.
struct Service {
  /// The part of each request that they do.
  enum class Part { whole, prompt, answer };

  const workloads::Serving& options;
  const workloads::ServingTraits& stack;
  const workloads::Inference& model;
  RequestRecords& records;
  PassCosts costs;
  Part part = Part::whole;
  double cache_tokens = 0;  // Of one server.
  OffloadTier host;         // Of one server too.
  OffloadTier storage;      // Of all.
  Recent stored;

  std::vector<int> finished;  // Since the fleet last looked.
  Served served;
  EnergyUse energy;
  double most_cached = 0;
  double passes = 0;
  double batched = 0;  // Requests, summed over the passes.
  Seconds queueing;
  Seconds blocked;

  [[nodiscard]] bool shares_prefixes() const {
    return options.prefix_cache && part != Part::answer && model.keeps_prefixes();
  }
  /// The tokens of its answer that these servers write.
  [[nodiscard]] int output_of(const workloads::Request& request) const {
    return part == Part::prompt ? 1 : request.output;
  }
};

/// One queue of requests, and the passes that serve it one after another.
class Server {
 public:
  virtual ~Server() = default;

  /// Either may change `due()`.
  virtual void accept(int request, Seconds now) = 0;
  /// Ends the work in hand, and starts the next. Called at `due()`.
  virtual void wake(Seconds now) = 0;
  /// Those accepted and not finished.
  [[nodiscard]] virtual std::vector<int> requests() const = 0;

  [[nodiscard]] Seconds due() const { return due_; }
  [[nodiscard]] int load() const { return load_; }

 protected:
  Seconds due_ = not_due;
  int load_ = 0;
};

/// Continuous batching: requests join and leave a language model's batch between any two tokens.
[[nodiscard]] std::unique_ptr<Server> make_decoder(Service& service);
/// Dynamic batching: a pass takes the requests that have gathered, and answers them all.
[[nodiscard]] std::unique_ptr<Server> make_batcher(Service& service);

}  // namespace racktwin::sim
