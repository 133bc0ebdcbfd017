#include "sim/scheduler/waiting_line.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <queue>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

namespace racktwin::sim {

void WaitingLine::add(int job) {
  added_.push_back(job);
  ++jobs_;
  gpus_ += roster_.entries[job].gpus;
}

void WaitingLine::charge(int tenant, int gpus, Seconds now) {
  std::ignore = usage(tenant, now);
  accounts_[tenant].held += gpus;
}

/// What is held now counts for an hour more, so that one tenant does not take all that falls free at one moment.
double WaitingLine::usage(int tenant, Seconds now) {
  if (!rules_.fair_share) return 0;
  Account& account = accounts_[tenant];
  const Seconds mean_life = rules_.half_life / std::numbers::ln2;
  const double faded = -std::expm1(-((now - std::exchange(account.updated, now)) / mean_life));
  account.used += (account.held * mean_life - account.used) * faded;
  return (account.used + account.held * hour).value() / roster_.tenants[tenant].share;
}

void WaitingLine::offer(Seconds now, const std::function<Verdict(int)>& consider) {
  for (const int job : std::exchange(added_, {})) {
    const Entry& entry = roster_.entries[job];
    lanes_[{rules_.fair_share || roster_.tenants[entry.tenant].quota ? entry.tenant : -1, entry.pool}].insert(
        {-entry.priority, entry.submit, job});
  }
  struct Head {
    std::set<Place>* lane;
    std::set<Place>::iterator place;
    double usage;
  };
  const auto comes_later = [](const Head& left, const Head& right) {
    return std::tie(left.place->rank, left.usage, *left.place) > std::tie(right.place->rank, right.usage, *right.place);
  };
  std::priority_queue<Head, std::vector<Head>, decltype(comes_later)> heads(comes_later);
  const auto enter = [&](std::set<Place>& lane, std::set<Place>::iterator place) {
    if (place != lane.end())
      heads.push({&lane, place, rules_.fair_share ? usage(roster_.entries[place->job].tenant, now) : 0});
  };
  for (auto& [key, lane] : lanes_) enter(lane, lane.begin());
  while (!heads.empty()) {
    const auto [lane, place, used] = heads.top();
    heads.pop();
    const Verdict verdict = consider(place->job);
    if (verdict == Verdict::stop) break;
    if (verdict == Verdict::pass_over) enter(*lane, std::next(place));
    if (verdict != Verdict::started) continue;
    --jobs_;
    gpus_ -= roster_.entries[place->job].gpus;
    enter(*lane, lane->erase(place));
  }
  std::erase_if(lanes_, [](const auto& lane) { return lane.second.empty(); });
}

}  // namespace racktwin::sim
