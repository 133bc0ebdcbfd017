#pragma once

#include <cstdint>
#include <deque>
#include <optional>

#include "sim/kinds/serving/autoscaler.hpp"
#include "sim/kinds/serving/handover.hpp"
#include "sim/kinds/serving/node_faults.hpp"
#include "sim/kinds/serving/recent.hpp"
#include "sim/kinds/serving/replicas.hpp"
#include "sim/kinds/serving/senders.hpp"

namespace racktwin::sim {

/// Takes each request from its sender through the front end to a replica, and its answer back.
class Fleet {
 public:
  Fleet(Service& service, int replicas, std::uint64_t seed, NodeFaults faults = {});
  /// Prompts go to these workers first.
  void add_prefill(Service& service, Handover& handover, NodeFaults faults);

  /// Returns when the last answer was given.
  Seconds run();

 private:
  /// The replicas of one layout. Requests that find none with room wait here, for whichever is first.
  struct Tier {
    Service& service;
    Replicas replicas;
    NodeFaults faults;
    Timetable coming;
    std::deque<int> backlog;

    [[nodiscard]] int load() const;
    [[nodiscard]] Seconds due() const;
    /// Handles the event that is due. Requests that come go before passes that end at the same time.
    void advance(Seconds now);
    void hand_out(Seconds now);
  };

  [[nodiscard]] int load() const { return answering_.load() + (prefill_ ? prefill_->load() : 0); }
  [[nodiscard]] Tier& entrance() { return prefill_ ? *prefill_ : answering_; }
  void arrive(int request);
  void answer(int request);
  void collect();
  void strike(Tier& tier);
  void scale();

  Service& service_;
  RequestRecords& records_;
  const std::optional<workloads::Autoscale>& rule_;
  Senders senders_;
  Tier answering_;
  int front_ends_;  // Each attention rank has one, which tokenizes one prompt at a time.
  std::optional<Tier> prefill_;
  Handover* handover_ = nullptr;
  std::optional<Autoscaler> scaler_;
  Recent responses_;
  Seconds now_;
  Seconds last_through_;  // The front ends, which keep the requests' order.
};

}  // namespace racktwin::sim
