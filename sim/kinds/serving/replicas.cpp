#include "sim/kinds/serving/replicas.hpp"

#include <algorithm>
#include <limits>

#include "core/arithmetic.hpp"

namespace racktwin::sim {
namespace {

constexpr int not_ready = std::numeric_limits<int>::max();

}  // namespace

Replicas::Replicas(Service& service, int count, int stages, int ready)
    : service_(service),
      stages_(stages),
      replicas_(count),
      servers_(count * stages),
      by_load_(servers_.size(), not_ready),
      by_due_(servers_.size(), not_due),
      wanted_(ready) {
  for (int replica = 0; replica < ready; ++replica) set_state(replica, State::ready, {});
}

void Replicas::set_state(int replica, State state, Seconds now) {
  Replica& own = replicas_[replica];
  Served& served = service_.served;
  if (own.state == State::stopped) {
    own.since = now;
    served.most_replicas = std::max(served.most_replicas, ++running_);
  }
  if (own.state == State::starting) starting_.erase({own.ready_at, replica});
  for (int server = replica * stages_; server < (replica + 1) * stages_; ++server) {
    if (own.state == State::stopped)
      servers_[server] = service_.model.generates() ? make_decoder(service_) : make_batcher(service_);
    by_load_.set(server, state == State::ready ? servers_[server]->load() : not_ready);
  }
  if (state == State::starting) starting_.emplace(own.ready_at, replica);
  if (state == State::stopped) {
    served.replica_time += now - own.since;
    --running_;
  }
  own.state = state;
}

void Replicas::stop_if_drained(int replica, Seconds now) {
  const auto first = servers_.begin() + replica * stages_;
  if (replicas_[replica].state == State::draining &&
      std::all_of(first, first + stages_, [](const auto& server) { return server->load() == 0; }))
    set_state(replica, State::stopped, now);
}

void Replicas::scale_to(int count, Seconds now, Seconds cold_start) {
  for (; wanted_ < count; ++wanted_) {
    const bool is_cold = replicas_[wanted_].state == State::stopped;
    replicas_[wanted_].ready_at = now + cold_start;
    set_state(wanted_, is_cold ? State::starting : State::ready, now);
    if (is_cold) ++service_.served.cold_starts;
  }
  while (wanted_ > count) {
    set_state(--wanted_, State::draining, now);
    stop_if_drained(wanted_, now);
  }
}

std::vector<int> Replicas::fail(int replica, Seconds now, Seconds back) {
  if (replicas_[replica].state == State::stopped) return {};

  std::vector<int> lost;
  for (int server = replica * stages_; server < (replica + 1) * stages_; ++server) {
    const std::vector<int> own = servers_[server]->requests();
    lost.insert(lost.end(), own.begin(), own.end());
    by_due_.set(server, not_due);
  }
  load_ -= core::count_of(lost);

  set_state(replica, State::stopped, now);
  replicas_[replica].ready_at = back;
  if (replica < wanted_) set_state(replica, State::starting, now);
  return lost;
}

template <class Change>
void Replicas::change(int server, Change apply) {
  Server& own = *servers_[server];
  const int load = own.load();
  apply(own);
  load_ += own.load() - load;
  if (own.load() != load && is_ready(server)) by_load_.set(server, own.load());
  by_due_.set(server, own.due());
}

/// The server that was last sent the longest part of the prompt, unless it has far more to do than the idlest.
int Replicas::by_prefix(int request, int least_loaded) {
  const workloads::Request& own = service_.records.log.requests[request];
  const auto first = service_.records.log.blocks.begin() + own.first_block;
  int chosen = least_loaded;
  for (auto block = first; block != first + own.blocks && last_server_of_block_.contains(*block); ++block)
    chosen = last_server_of_block_.at(*block);
  if (!is_ready(chosen) || servers_[chosen]->load() > 1.5 * servers_[least_loaded]->load() + 4) chosen = least_loaded;
  for (auto block = first; block != first + own.blocks; ++block) last_server_of_block_[*block] = chosen;
  return chosen;
}

bool Replicas::offer(int request, Seconds now) {
  if (by_load_.least() >= 2 * service_.model.max_batch()) return false;
  int server = by_load_.position();
  if (service_.options.routing == workloads::RequestRouting::prefix) server = by_prefix(request, server);
  change(server, [&](Server& chosen) { chosen.accept(request, now); });
  return true;
}

Seconds Replicas::due() const {
  return std::min(by_due_.least(), starting_.empty() ? not_due : starting_.begin()->first);
}

void Replicas::advance() {
  const Seconds now = due();
  if (!starting_.empty() && starting_.begin()->first == now)
    return set_state(starting_.begin()->second, State::ready, now);
  const int server = by_due_.position();
  change(server, [&](Server& woken) { woken.wake(now); });
  stop_if_drained(server / stages_, now);
}

void Replicas::close(Seconds now) {
  for (const Replica& replica : replicas_) {
    if (replica.state != State::stopped) service_.served.replica_time += now - replica.since;
  }
}

}  // namespace racktwin::sim
