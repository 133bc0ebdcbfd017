#include "sim/campaign/federation.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/random.hpp"
#include "core/statistics.hpp"
#include "sim/engine/engine.hpp"

namespace racktwin::sim {
namespace {

using core::count_of;

constexpr int random_rounds = 200;

/// When a site worked in one round, and when its update had arrived.
struct Turn {
  Seconds work_from, work_to, done;
};

class Round {
 public:
  Round(const Federation& federation, const std::vector<FederatedSite>& sites, Bytes update)
      : federation_(federation), sites_(sites), update_(update), turns_(sites.size()) {
    for (const FederatedSite& site : sites)
      links_.push_back({engine_.add_link(site.link.bandwidth), engine_.add_link(site.link.bandwidth)});
    server_ = {engine_.add_link(federation.server_bandwidth), engine_.add_link(federation.server_bandwidth)};
  }

  /// `work` is by site, and zero for one that is not sampled.
  std::vector<Turn> run(const std::vector<Seconds>& work) && {
    federation_.exchange == FederatedExchange::server ? through_server(work) : around_ring(work);
    engine_.run();
    return std::move(turns_);
  }

 private:
  struct Duplex {
    int out, in;
  };

  /// The model goes down whole, and the update comes back compressed.
  void through_server(const std::vector<Seconds>& work) {
    for (int site = 0; site < count_of(sites_); ++site) {
      if (work[site] == Seconds{}) continue;
      engine_.send({server_.out, links_[site].in}, update_, [this, site, time = work[site]] {
        const Seconds one_way = sites_[site].link.round_trip / 2;
        turns_[site] = {engine_.now() + one_way, engine_.now() + one_way + time};
        engine_.after(one_way + time, [this, site, one_way] {
          engine_.send({links_[site].out, server_.in}, update_ / federation_.compression,
                       [this, site, one_way] { turns_[site].done = engine_.now() + one_way; });
        });
      });
    }
  }

  void around_ring(const std::vector<Seconds>& work) {
    const int count = count_of(sites_);
    const Seconds latency = (count - 1) * std::ranges::max(sites_, {}, [](const FederatedSite& site) {
                                            return site.link.round_trip;
                                          }).link.round_trip;
    for (int site = 0; site < count; ++site) {
      turns_[site].work_to = work[site];
      engine_.after(std::ranges::max(work), [this, site, count, latency] {
        engine_.send({links_[site].out, links_[(site + 1) % count].in},
                     update_ / federation_.compression * (2.0 * (count - 1) / count),
                     [this, site, latency] { turns_[site].done = engine_.now() + latency; });
      });
    }
  }

  const Federation& federation_;
  const std::vector<FederatedSite>& sites_;
  Bytes update_;
  Engine engine_;
  std::vector<Duplex> links_;
  Duplex server_{};
  std::vector<Turn> turns_;
};

}  // namespace

StepOutcome federated_step(const Federation& federation, const std::vector<FederatedSite>& sites, int position,
                           const StepOutcome& own, Bytes update, std::uint64_t seed) {
  const int count = count_of(sites);
  const int sampled = std::clamp(static_cast<int>(std::lround(federation.sample * count)), 1, count);
  const int awaited = std::clamp(static_cast<int>(std::ceil(federation.wait_for * sampled - 1e-9)), 1, sampled);
  const int rounds = sampled < count || federation.straggling > 0 ? random_rounds : 1;
  Seconds total, working, waiting;
  for (int round = 0; round < rounds; ++round) {
    const auto order = core::shuffled(core::sequence(count), core::hash(seed, round));
    std::vector<Seconds> work(count), pure(count);
    for (int turn = 0; turn < sampled; ++turn) {
      pure[order[turn]] = federation.local_steps * sites[order[turn]].step;
      work[order[turn]] =
          pure[order[turn]] * (1 - federation.straggling * std::log(core::uniform(seed, round, order[turn])));
    }
    const auto turns = Round(federation, sites, update).run(work);
    std::vector<Seconds> arrivals(sampled);
    std::transform(order.begin(), order.begin() + sampled, arrivals.begin(),
                   [&](int site) { return turns[site].done; });
    std::ranges::sort(arrivals);
    const Seconds length = arrivals[awaited - 1];
    const Turn& mine = turns[position];
    const Seconds worked = std::min(mine.work_to, length) - std::min(mine.work_from, length);
    const Seconds useful = work[position] > Seconds{} ? worked * (pure[position] / work[position]) : Seconds{};
    total += length;
    working += useful;
    waiting += worked - useful +
               (federation.exchange == FederatedExchange::server ? std::max(Seconds{}, length - mine.done)
                                                                 : std::ranges::max(work) - mine.work_to);
  }
  const double steps = 1.0 * rounds * federation.local_steps * awaited / count;
  StepOutcome step = own;
  step.split = {};
  step.split.add(own.split, working / own.time / steps);
  step.split[workloads::Activity::rank_wait] += waiting / steps;
  step.split[workloads::Activity::data_comm] += std::max(Seconds{}, total - working - waiting) / steps;
  step.time = step.split.total();
  for (LinkLoad& link : step.links) link.load *= working / total;
  return step;
}

}  // namespace racktwin::sim
