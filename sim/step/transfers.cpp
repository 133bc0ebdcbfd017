#include "sim/step/transfers.hpp"

#include <algorithm>
#include <memory>
#include <numeric>
#include <set>
#include <utility>

#include "core/arithmetic.hpp"
#include "sim/network/link_sums.hpp"

namespace racktwin::sim {
namespace {

constexpr int most_parts = 16;      // Of one source's folded flow on one link.
constexpr int outside_blocks = -1;  // In place of a program, for a link that collectives beside the blocks use.

}  // namespace

Transfers::Transfers(const StepSetup& setup, const Prices& prices, Engine& engine) : setup_(setup), engine_(engine) {
  if (setup.fidelity != Fidelity::folded || prices.traffic().empty()) return;
  fold(prices);
  find_contention(prices);
}

void Transfers::fold(const Prices& prices) {
  Network& network = setup_.network;
  LinkSums<Seconds> busy;
  for (const auto& [source, bytes] : prices.traffic()) {
    for (const auto& [link, flows, share] : network.footprint(source.first, source.second).loads)
      busy[link] += share * bytes / network.capacity(link);
  }

  std::set<int> kept;
  for (const auto& [source, bytes] : prices.traffic()) {
    const Footprint& print = network.footprint(source.first, source.second);
    int busiest = print.limiting_link;
    for (const Footprint::Load& load : print.loads)
      busiest = busy[load.link] > busy[busiest] * (1 + 1e-9) ? load.link : busiest;
    kept.insert({print.limiting_link, busiest});
  }

  // A link is shared out flow by flow, so each source keeps the proportion of the link's flows that it really has.
  std::unordered_map<int, int> unit_on;
  const auto each_kept_link = [&](const auto& visit) {
    for (const auto& [source, bytes] : prices.traffic()) {
      const auto& loads = network.footprint(source.first, source.second).loads;
      for (const int link : kept) {
        const auto load = std::ranges::lower_bound(loads, link, {}, &Footprint::Load::link);
        if (load != loads.end() && load->link == link) visit(source, *load);
      }
    }
  };
  each_kept_link([&](auto /*source*/, const Footprint::Load& load) {
    unit_on[load.link] = std::gcd(unit_on[load.link], load.flows);
  });
  each_kept_link([&](auto source, const Footprint::Load& load) {
    const int parts = std::min(load.flows / unit_on[load.link], most_parts);
    folded_[source].insert(folded_[source].end(), parts, {{load.link}, load.share / parts});
  });
}

void Transfers::find_contention(const Prices& prices) {
  std::unordered_map<int, int> program_on;
  for (const auto& program : setup_.graph.programs) {
    for (const auto& exchange : setup_.graph.exchanges) {
      if (exchange.communicator >= core::count_of(program.communicators)) continue;
      for (const Pattern pattern : {Pattern::ring, Pattern::tree, Pattern::all_to_all, Pattern::push, Pattern::pull}) {
        const auto flows = folded_.find({program.communicators[exchange.communicator], pattern});
        if (flows == folded_.end()) continue;
        for (const auto& flow : flows->second) program_on[flow.links.front()] = outside_blocks;
      }
    }
  }
  for (int program = 0; program < core::count_of(setup_.graph.programs); ++program) {
    for (const auto& [work, block] : prices.blocks_of(program)) {
      for (const auto& exchange : block.remote) {
        for (const auto& flow : folded_[{exchange.plan.communicator, exchange.plan.pattern}]) {
          if (program_on.try_emplace(flow.links.front(), program).first->second != program) blocks_contend_ = true;
        }
      }
    }
  }
}

int Transfers::engine_link(int link) {
  const auto [found, is_new] = engine_links_.try_emplace(link);
  if (is_new) found->second = engine_.add_link(setup_.network.capacity(link));
  return found->second;
}

void Transfers::send_flows(const std::shared_ptr<Transfer>& transfer) {
  const Seconds passed = engine_.now() - transfer->start;
  std::vector<int> links;
  for (const RoutedFlow& flow : transfer->flows) {
    links.clear();
    for (const int link : flow.links) links.push_back(engine_link(link));
    const double left = passed > Seconds{} ? std::max(0.0, 1 - passed / time_alone(*transfer, flow.links.front())) : 1;
    ++transfer->flows_left;
    engine_.send(links, left * flow.share * transfer->bytes, [this, transfer] {
      if (--transfer->flows_left == 0) end(*transfer);
    });
  }
}

Seconds Transfers::time_alone(const Transfer& transfer, int link) const {
  double share = 0;
  for (const RoutedFlow& flow : transfer.flows) share += flow.links.front() == link ? flow.share : 0;
  return share * transfer.bytes / setup_.network.capacity(link);
}

void Transfers::end(Transfer& transfer) {
  if (setup_.fidelity == Fidelity::folded) {
    for (const RoutedFlow& flow : transfer.flows) {
      Use& use = uses_[flow.links.front()];
      use = {use.flows - 1};
    }
  }
  engine_.after(transfer.latency + std::max(Seconds{}, transfer.local_end - engine_.now()), std::move(transfer.then));
}

/// Most folded transfers have their links to themselves, and need a timer and no solver. One becomes flows, with the
/// bytes that it has left, when another joins it.
void Transfers::start_folded(const std::shared_ptr<Transfer>& transfer) {
  bool is_alone = true;
  for (const RoutedFlow& flow : transfer->flows) {
    Use& use = uses_[flow.links.front()];
    is_alone = is_alone && use.flows == 0;
    if (const auto other = std::exchange(use.timed, nullptr); other && std::exchange(other->is_timed, false))
      send_flows(other);
  }
  Seconds longest;
  for (int last = -1; const RoutedFlow& flow : transfer->flows) {
    Use& use = uses_[flow.links.front()];
    use = {use.flows + 1, is_alone ? transfer : nullptr};
    if (is_alone && std::exchange(last, flow.links.front()) != flow.links.front())
      longest = std::max(longest, time_alone(*transfer, last));
  }
  if (!is_alone) return send_flows(transfer);
  transfer->is_timed = true;
  engine_.after(longest, [this, transfer] {
    if (std::exchange(transfer->is_timed, false)) end(*transfer);
  });
}

void Transfers::start(const Plan& plan, int group, Engine::Callback then) {
  if (!plan.crosses_fabric()) return engine_.after(plan.time(), std::move(then));
  const bool is_full = setup_.fidelity == Fidelity::full;
  const auto& flows = is_full ? setup_.network.live_flows(plan.communicator, group, plan.pattern)
                              : folded_.at({plan.communicator, plan.pattern});
  if (flows.empty()) return engine_.after(plan.latency + plan.local, std::move(then));
  const auto transfer = std::make_shared<Transfer>(Transfer{flows, plan.link_time * plan.pattern_bytes, engine_.now(),
                                                            plan.latency, engine_.now() + plan.local, std::move(then)});
  is_full ? send_flows(transfer) : start_folded(transfer);
}

}  // namespace racktwin::sim
