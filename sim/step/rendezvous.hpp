#pragma once

#include <functional>
#include <map>
#include <tuple>
#include <unordered_map>
#include <vector>

#include "sim/step/step.hpp"

namespace racktwin::sim {

/// Brings together the simulated ranks of a collective, and the two ends of a message. Ranks are numbered as the
/// executor simulates them: all of them in `full`, and one for each program in `folded`.
class Rendezvous {
 public:
  struct Guest {
    int rank = 0;
    int operation = 0;
  };

  explicit Rendezvous(const StepSetup& setup);

  [[nodiscard]] int group_of(int communicator, int rank) { return seat(communicator, rank).group; }

  /// Everyone in the rank's next collective on this communicator once the last has come, and until then nobody.
  [[nodiscard]] std::vector<Guest> arrive(int communicator, Guest guest);

  struct Delivery {
    Guest receiver;
    Seconds transfer;
  };
  /// Each of these returns the delivery if it was the second of the two.
  [[nodiscard]] std::optional<Delivery> expect(int communicator, std::int64_t tag, Guest receiver);
  [[nodiscard]] std::optional<Delivery> deliver(int communicator, std::int64_t tag, int sender, Seconds transfer);

 private:
  struct Seat {
    int group = 0;
    int members = 0;
    std::int64_t collectives = 0;
  };
  using Key = std::tuple<int, int, std::int64_t>;  // A communicator, a group, and a tag or a count.

  Seat& seat(int communicator, int rank);

  const StepSetup& setup_;
  std::vector<int> simulated_as_;  // By real rank.
  std::vector<std::unordered_map<int, Seat>> seats_;
  std::map<Key, std::vector<Guest>> waiting_;
  std::multimap<Key, Guest> expected_;
  std::multimap<Key, Seconds> delivered_;
};

}  // namespace racktwin::sim
