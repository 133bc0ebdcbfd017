#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sim/kinds/serving/server.hpp"
#include "sim/kinds/serving/tournament.hpp"

namespace racktwin::sim {

/// The replicas of one job, each stopped, starting, ready or draining, and the choice among them for a request.
/// A pipeline has a batch in flight on each stage, so a replica is as many servers as it has stages.
class Replicas {
 public:
  /// The first `ready` are warm.
  Replicas(Service& service, int count, int stages, int ready);

  /// Hands the request to a server, unless each that is ready has a full batch and another one waiting.
  [[nodiscard]] bool offer(int request, Seconds now);
  /// Stopped replicas need `cold_start`; draining ones are ready again at once.
  void scale_to(int count, Seconds now, Seconds cold_start);

  /// Returns the requests that it had. One that is still wanted is ready again at `back`.
  [[nodiscard]] std::vector<int> fail(int replica, Seconds now, Seconds back);

  /// When a server's work ends or a replica has started. `advance` handles that event.
  [[nodiscard]] Seconds due() const;
  void advance();

  [[nodiscard]] int load() const { return load_; }
  [[nodiscard]] int wanted() const { return wanted_; }
  /// Adds the time of those that still run.
  void close(Seconds now);

 private:
  enum class State { stopped, starting, ready, draining };
  struct Replica {
    State state = State::stopped;
    Seconds since;     // When it was last started,
    Seconds ready_at;  // and when that ends.
  };

  void set_state(int replica, State state, Seconds now);
  void stop_if_drained(int replica, Seconds now);
  [[nodiscard]] bool is_ready(int server) const { return replicas_[server / stages_].state == State::ready; }
  [[nodiscard]] int by_prefix(int request, int least_loaded);
  template <class Change>
  void change(int server, Change apply);

  Service& service_;
  int stages_;
  std::vector<Replica> replicas_;
  std::vector<std::unique_ptr<Server>> servers_;
  Tournament<int> by_load_;  // Of the ready servers.
  Tournament<Seconds> by_due_;
  std::set<std::pair<Seconds, int>> starting_;
  std::unordered_map<std::uint64_t, int> last_server_of_block_;
  int wanted_ = 0;  // Replicas below this number are starting or ready.
  int running_ = 0;
  int load_ = 0;
};

}  // namespace racktwin::sim
