#include "sim/step/rendezvous.hpp"

#include <set>

#include "core/arithmetic.hpp"

namespace racktwin::sim {

using core::count_of;

Rendezvous::Rendezvous(const StepSetup& setup)
    : setup_(setup), simulated_as_(setup.graph.ranks), seats_(setup.graph.communicators.size()) {
  for (int program = 0; program < count_of(setup.graph.programs); ++program) {
    for (const int rank : setup.graph.programs[program].ranks)
      simulated_as_[rank] = setup.fidelity == Fidelity::full ? rank : program;
  }
}

Rendezvous::Seat& Rendezvous::seat(int communicator, int rank) {
  auto& seats = seats_[communicator];
  const auto& groups = setup_.graph.communicators[communicator].groups;
  const int distinct = !seats.empty() ? 0 : setup_.fidelity == Fidelity::full ? count_of(groups) : 1;
  for (int group = 0; group < distinct; ++group) {
    std::set<int> members;
    for (const int member : groups[group]) members.insert(simulated_as_[member]);
    for (const int member : members) seats[member] = {group, count_of(members)};
  }
  return seats.at(rank);
}

std::vector<Rendezvous::Guest> Rendezvous::arrive(int communicator, Guest guest) {
  Seat& own = seat(communicator, guest.rank);
  if (own.members == 1) return {guest};
  const auto party = waiting_.try_emplace({communicator, own.group, own.collectives++}).first;
  party->second.push_back(guest);
  return count_of(party->second) == own.members ? std::move(waiting_.extract(party).mapped()) : std::vector<Guest>{};
}

std::optional<Rendezvous::Delivery> Rendezvous::expect(int communicator, std::int64_t tag, Guest receiver) {
  const Key key{communicator, group_of(communicator, receiver.rank), tag};
  if (const auto message = delivered_.lower_bound(key); message != delivered_.end() && message->first == key) {
    return Delivery{receiver, delivered_.extract(message).mapped()};
  }
  expected_.emplace(key, receiver);
  return std::nullopt;
}

std::optional<Rendezvous::Delivery> Rendezvous::deliver(int communicator, std::int64_t tag, int sender,
                                                        Seconds transfer) {
  const Key key{communicator, group_of(communicator, sender), tag};
  if (const auto receiver = expected_.lower_bound(key); receiver != expected_.end() && receiver->first == key) {
    return Delivery{expected_.extract(receiver).mapped(), transfer};
  }
  delivered_.emplace(key, transfer);
  return std::nullopt;
}

}  // namespace racktwin::sim
