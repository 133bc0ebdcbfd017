#include "sim/step/transfers.hpp"

#include <algorithm>
#include <memory>
#include <numeric>

#include "core/arithmetic.hpp"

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
  std::vector<Seconds> busy(network.cluster.fabric->links().size());
  for (const auto& load : prices.link_loads(Seconds(1)))
    busy[load.link] = load.load * Seconds(1) / network.capacity(load.link);
  std::vector<bool> kept(busy.size());
  for (const auto& [source, bytes] : prices.traffic()) {
    const Footprint& print = network.footprint(source.first, source.second);
    int busiest = print.limiting_link;
    for (const auto& [link, share] : print.loads) busiest = busy[link] > busy[busiest] * (1 + 1e-9) ? link : busiest;
    kept[print.limiting_link] = kept[busiest] = true;
  }
  // A link is shared out flow by flow, so each source keeps the proportion of the link's flows that it really has.
  std::unordered_map<int, int> unit_on;
  const auto each_kept_link = [&](const auto& visit) {
    for (const auto& [source, bytes] : prices.traffic()) {
      const Footprint& print = network.footprint(source.first, source.second);
      for (std::size_t i = 0; i < print.loads.size(); ++i) {
        if (kept[print.loads[i].first]) visit(source, print.loads[i].first, print.loads[i].second, print.flows[i]);
      }
    }
  };
  each_kept_link(
      [&](auto /*source*/, int link, double /*share*/, int flows) { unit_on[link] = std::gcd(unit_on[link], flows); });
  each_kept_link([&](auto source, int link, double share, int flows) {
    const int parts = std::min(flows / unit_on[link], most_parts);
    folded_[source].insert(folded_[source].end(), parts, {{link}, share / parts});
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

void Transfers::start(const Plan& plan, int group, Engine::Callback then) {
  if (!plan.crosses_fabric()) return engine_.after(plan.time(), std::move(then));
  const auto& flows = setup_.fidelity == Fidelity::full
                          ? setup_.network.live_flows(plan.communicator, group, plan.pattern)
                          : folded_.at({plan.communicator, plan.pattern});
  if (flows.empty()) return engine_.after(plan.latency + plan.local, std::move(then));
  struct Progress {
    std::size_t flows_left;
    Engine::Callback then;
  };
  const auto progress = std::make_shared<Progress>(Progress{flows.size(), std::move(then)});
  const auto flow_ended = [this, progress, latency = plan.latency, local_end = engine_.now() + plan.local] {
    if (--progress->flows_left == 0)
      engine_.after(latency + std::max(Seconds{}, local_end - engine_.now()), std::move(progress->then));
  };
  std::vector<int> links;
  for (const auto& flow : flows) {
    links.clear();
    for (const int link : flow.links) links.push_back(engine_link(link));
    engine_.send(links, flow.share * plan.link_time * plan.pattern_bytes, flow_ended);
  }
}

}  // namespace racktwin::sim
