#include "sim/network/tuner.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "core/arithmetic.hpp"

namespace racktwin::sim {
namespace {

using topology::InterconnectKind;
using workloads::Collective;

class Tuner {
 public:
  Tuner(const workloads::Exchange& exchange, int communicator, Network& network)
      : network_(network),
        nccl_(network.nccl),
        links_(network.cluster.node.interconnect),
        shape_(network.shape(communicator)),
        exchange_(exchange),
        communicator_(communicator) {}

  [[nodiscard]] std::vector<Plan> candidates() const {
    const Collective op = exchange_.op;
    if (network_.communicators[communicator_].servers > 0) return {with_servers()};
    if (links_.kind == InterconnectKind::torus) return {on_torus()};
    if (op == Collective::all_to_all) return {all_to_all()};
    if (op == Collective::sendrecv || op == Collective::send) return {send()};
    std::vector<Plan> plans;
    const bool on_nvlink = links_.kind != InterconnectKind::pcie || shape_.bridge_links > 0;
    const bool has_ll128 = on_nvlink && (!remote() || network_.cluster.design.technology.has_ll128);
    for (const Protocol protocol : {Protocol::simple, Protocol::ll128, Protocol::ll}) {
      if (protocol == Protocol::ll128 && !has_ll128) continue;
      plans.push_back(ring(protocol));
      if (op == Collective::all_reduce) plans.push_back(tree(protocol));
    }
    if (op == Collective::all_gather || op == Collective::reduce_scatter) {
      const bool has_nic_each = network_.cluster.node.nics >= network_.cluster.node.gpus;
      if (remote() && shape_.local_ranks == 1 && nccl_.pat_efficiency > 0) plans.push_back(pat());
      if (remote() && network_.cluster.design.sharp && has_nic_each) plans.push_back(sharp());
    }
    if (op != Collective::all_reduce) return plans;
    if (has_nvls()) plans.push_back(nvls());
    if (remote() && network_.cluster.design.sharp) plans.push_back(sharp());
    return plans;
  }

 private:
  [[nodiscard]] bool remote() const { return shape_.domains > 1; }
  [[nodiscard]] double tree_levels() const { return std::floor(std::log2(shape_.domains)); }

  [[nodiscard]] bool has_nvls() const {
    return nccl_.nvls && links_.kind == InterconnectKind::nvswitch && links_.nvls_efficiency > 0 &&
           shape_.local_ranks > 2;
  }

  [[nodiscard]] const topology::Technology& technology() const { return network_.cluster.design.technology; }

  /// For a `message` of this size on the wire.
  [[nodiscard]] Seconds network_hop(Bytes message = {}) const {
    const Seconds waiting = message >= technology().eager_limit ? technology().rendezvous : Seconds{};
    return technology().latency + network_.cluster.switching_latency(shape_.switch_hops) + waiting;
  }

  /// What each stage of a pipeline pays on the fabric. A tree has few chunks in flight, so a large message's also wait
  /// for their receivers, and for any one of the nodes that stalls.
  [[nodiscard]] Seconds network_chunk(Pattern pattern) const {
    if (!remote()) return {};
    if (pattern != Pattern::tree || exchange_.size < technology().eager_limit) return nccl_.network_chunk;
    const double any_stalls = 1 - std::pow(1 - nccl_.stall_chance, shape_.domains);
    return nccl_.network_chunk + technology().rendezvous + any_stalls * technology().stall;
  }

  /// Two lone GPUs have no pipeline to fill.
  [[nodiscard]] double tree_stages() const {
    if (!remote()) return 0;
    const double first = shape_.local_ranks > 1 ? nccl_.chain_chunks.value_or(nccl_.tree_chunks) : 0;
    return first + nccl_.tree_chunks * (tree_levels() - 1);
  }

  [[nodiscard]] Bandwidth torus_link() const { return links_.bandwidth * links_.efficiency / links_.links; }

  /// What a GPU can send to the group's other members in its domain.
  [[nodiscard]] Bandwidth local_rate() const {
    if (shape_.bridge_links > 0) return shape_.bridge_links * links_.bridges.link_bandwidth * links_.bridges.efficiency;
    const int peers = std::max(network_.cluster.node.gpus, shape_.local_ranks) - 1;
    const double reachable = links_.kind == InterconnectKind::mesh ? (shape_.local_ranks - 1.0) / peers : 1;
    return links_.bandwidth * links_.efficiency * reachable;
  }

  /// The time for each GPU to send `bytes` to its neighbours in the domain.
  [[nodiscard]] Seconds on_local_links(Bytes bytes, Protocol protocol) const {
    if (shape_.local_ranks == 1) return {};
    if (links_.kind == InterconnectKind::torus) return bytes / (torus_link() * shape_.torus.links);
    const Bandwidth rate = local_rate() * nccl_.traits(protocol).payload;
    return bytes / (protocol == Protocol::ll ? std::min(rate, links_.low_latency_ceiling) : rate);
  }

  /// A GPU sends all of its buffer to the switch, and then its reduced part once more to be multicast.
  [[nodiscard]] Seconds in_nvswitch() const {
    const double efficiency = links_.nvls_efficiency * (remote() ? nccl_.nvls_tree_efficiency : 1);
    return exchange_.size * (1 + 1.0 / shape_.local_ranks) / (links_.bandwidth * efficiency);
  }

  /// Adds the time on the fabric, and the cost of pipelining: with chunks of the best size, a transfer of wire time W
  /// over stages that cost `chunk` each takes 2 sqrt(W x chunk) more.
  [[nodiscard]] Plan finished(Plan plan, Bytes pattern_bytes, double chunks) const {
    plan.communicator = communicator_;
    if (const Footprint& print = network_.footprint(communicator_, plan.pattern); print.limiting_link >= 0) {
      plan.pattern_bytes = pattern_bytes / nccl_.traits(plan.protocol).payload;
      plan.fabric = plan.pattern_bytes / print.rate * print.crowding;
      plan.link_time = print.crowding;
    }
    if (remote() && plan.protocol == Protocol::ll) {
      const int hosts = core::divide_up(shape_.local_ranks, network_.cluster.node.gpus);  // Each polls for its NICs.
      const Bytes on_the_bus = exchange_.size * bus_factor(exchange_.op, shape_.ranks);
      plan.local = std::max(plan.local, on_the_bus / (hosts * nccl_.ll_network_ceiling));
    }
    if (nccl_.copy_efficiency > 0 && bus_factor(exchange_.op, shape_.ranks) < 1) {
      plan.local +=
          exchange_.size / shape_.ranks / (network_.cluster.node.gpu.memory_bandwidth * nccl_.copy_efficiency);
    }
    const Seconds chunk = chunks * (links_.chunk + network_chunk(plan.pattern));
    plan.latency += links_.launch * nccl_.traits(plan.protocol).launch +
                    Seconds(2 * std::sqrt(std::max(plan.local, plan.fabric).value() * chunk.value()));
    return plan;
  }

  [[nodiscard]] Plan ring(Protocol protocol) const {
    const ProtocolTraits& traits = nccl_.traits(protocol);
    const int laps = exchange_.op == Collective::all_reduce ? 2 : 1;
    const Seconds lap =
        (shape_.ranks - shape_.domains) * links_.hop * traits.ring_hop +
        (shape_.domains - 1) * (network_hop(exchange_.size / shape_.ranks / traits.payload) + traits.ring_network);
    const Bytes on_each_edge = exchange_.size * bus_factor(exchange_.op, shape_.ranks);
    return finished({.algorithm = Algorithm::ring,
                     .protocol = protocol,
                     .latency = laps * lap,
                     .local = on_local_links(on_each_edge, protocol)},
                    on_each_edge, protocol == Protocol::simple ? 1 : 0);
  }

  /// Inside a domain a tree is a chain, whose links carry the data up and then down.
  [[nodiscard]] Plan tree(Protocol protocol) const {
    const ProtocolTraits& traits = nccl_.traits(protocol);
    const Seconds climb = (shape_.local_ranks - 1) * links_.hop * traits.tree_hop +
                          tree_levels() * (network_hop(exchange_.size / traits.payload) + traits.tree_network);
    const Bytes size = exchange_.size / nccl_.tree_efficiency;
    return finished({.algorithm = Algorithm::tree,
                     .protocol = protocol,
                     .pattern = Pattern::tree,
                     .latency = 2 * climb,
                     .local = on_local_links(2 * size, protocol)},
                    size, protocol == Protocol::ll ? 0 : tree_stages());
  }

  [[nodiscard]] Plan nvls() const {
    const Seconds climb = tree_levels() * (network_hop(exchange_.size) + nccl_.simple.tree_network);
    return finished({.algorithm = remote() ? Algorithm::nvls_tree : Algorithm::nvls,
                     .pattern = Pattern::tree,
                     .latency = nccl_.nvls_hops * links_.hop + 2 * climb,
                     .local = in_nvswitch()},
                    exchange_.size / nccl_.tree_efficiency, std::max(1.0, tree_stages()));
  }

  /// Each NIC sends its part once and gets the sum back, and each switch passes one stream up: a ring's load for one
  /// lap. A gather or a scatter moves as much through a NIC as a ring does, and saves only its hops.
  [[nodiscard]] Plan sharp() const {
    const bool reduces_all = exchange_.op == Collective::all_reduce;
    const Seconds local =
        has_nvls() && reduces_all
            ? in_nvswitch()
            : on_local_links(exchange_.size * bus_factor(exchange_.op, shape_.local_ranks), Protocol::simple);
    const Seconds latency =
        (shape_.local_ranks > 1 ? nccl_.nvls_hops : 0) * links_.hop + network_hop() + nccl_.simple.tree_network;
    return finished({.algorithm = Algorithm::sharp, .latency = latency, .local = local / nccl_.sharp_efficiency},
                    exchange_.size / nccl_.sharp_efficiency, 1);
  }

  /// Parallel aggregated trees (Jeaugey 2025) take a logarithmic number of hops, and send most bytes to neighbours.
  [[nodiscard]] Plan pat() const {
    const Seconds hops = std::ceil(std::log2(shape_.domains)) * network_hop(exchange_.size / shape_.ranks);
    return finished({.algorithm = Algorithm::pat, .latency = hops + shape_.ranks * nccl_.pat_rank_time},
                    exchange_.size * bus_factor(exchange_.op, shape_.ranks) / nccl_.pat_efficiency, 1);
  }

  [[nodiscard]] Plan all_to_all() const {
    const double local_peers = shape_.local_ranks - 1;
    const double remote_peers = shape_.ranks - shape_.local_ranks;
    const Bytes size = exchange_.size / nccl_.p2p_efficiency;
    // Of a token's copies, one goes to each domain, and on to each GPU, that holds any of its experts. Node-limited
    // routing leaves it only the places that hold one of its chosen groups.
    const workloads::Dispatch& tokens = exchange_.dispatch;
    const auto distinct = [&](double places) {
      const double open =
          std::max(1.0, places * (1 - std::pow(1 - tokens.open_share, std::max(1.0, tokens.groups / places))));
      return open * (1 - std::pow(1 - 1 / open, tokens.copies)) / tokens.copies;
    };
    const Bytes local = size * distinct(shape_.ranks) / tokens.local_speed * local_peers /
                        (nccl_.pxn ? shape_.local_ranks : shape_.ranks);
    const Bytes leaving = exchange_.size * distinct(shape_.domains) * (1 - 1.0 / shape_.domains);
    const double messages = tokens.message > Bytes{} ? leaving / tokens.message : 0;
    const Seconds posting = messages * technology().message_time;
    const Seconds latency =
        local_peers * links_.hop / 2 + (remote() ? network_hop() + remote_peers * nccl_.peer_time : Seconds{});
    return finished({.algorithm = Algorithm::p2p,
                     .pattern = Pattern::all_to_all,
                     .latency = latency,
                     .local = std::max(on_local_links(local, Protocol::simple), posting)},
                    size * distinct(shape_.domains), 1);
  }

  [[nodiscard]] Plan send() const {
    const Bandwidth channels = nccl_.peer_bandwidth / (shape_.ranks >= nccl_.one_channel_ranks ? 2 : 1);
    const Seconds to_remote_peer = remote() ? exchange_.size / channels : Seconds{};
    return finished({.algorithm = Algorithm::p2p,
                     .pattern = exchange_.op == Collective::send ? Pattern::pair : Pattern::shift,
                     .latency = remote() ? network_hop() + nccl_.simple.ring_network : links_.hop,
                     .local = std::max(on_local_links(exchange_.size, Protocol::simple), to_remote_peer)},
                    exchange_.size, 1);
  }

  /// A node's GPUs sum their gradients among themselves, and each moves its part between its memory and the host's.
  [[nodiscard]] Plan with_servers() const {
    const Bytes part = exchange_.size / shape_.local_ranks;
    return finished({.algorithm = Algorithm::p2p,
                     .pattern = exchange_.op == Collective::reduce ? Pattern::push : Pattern::pull,
                     .latency = (shape_.local_ranks - 1) * links_.hop +
                                (remote() ? network_hop() + nccl_.simple.ring_network : Seconds{}),
                     .local = std::max(on_local_links(exchange_.size - part, Protocol::simple),
                                       part / network_.cluster.node.pcie_bandwidth)},
                    exchange_.size, 1);
  }

  /// Rings run along all the sides that the group spans at once, and then between slices over the hosts' network.
  [[nodiscard]] Plan on_torus() const {
    const Collective op = exchange_.op;
    const Seconds across = shape_.torus.hops * links_.hop;
    Plan plan{.algorithm = Algorithm::p2p, .latency = across + (remote() ? network_hop() : Seconds{})};
    if (op == Collective::all_to_all) {
      plan.pattern = Pattern::all_to_all;
      plan.local = exchange_.size / shape_.domains * shape_.torus.crossing / torus_link();
      return finished(plan, exchange_.size, 1);
    }
    if (op == Collective::send || op == Collective::sendrecv) {
      plan.pattern = op == Collective::send ? Pattern::pair : Pattern::shift;
      plan.local =
          shape_.local_ranks > 1 ? exchange_.size / (torus_link() * std::min(1.0, shape_.torus.links)) : Seconds{};
      return finished(plan, exchange_.size, 1);
    }
    return finished(
        {.latency = (op == Collective::all_reduce ? 2 : 1) * (across + (shape_.domains - 1) * network_hop()),
         .local = on_local_links(exchange_.size * bus_factor(op, shape_.local_ranks), Protocol::simple)},
        exchange_.size * bus_factor(op, shape_.domains), 1);
  }

  Network& network_;
  const Nccl& nccl_;
  const topology::Interconnect& links_;
  const GroupShape& shape_;
  const workloads::Exchange& exchange_;
  int communicator_;
};

template <class Wanted>
void keep_if_any(std::vector<Plan>& plans, Wanted wanted) {
  if (std::ranges::any_of(plans, wanted)) std::erase_if(plans, std::not_fn(wanted));
}

}  // namespace

Plan plan_collective(const workloads::Exchange& exchange, int communicator, Network& network) {
  if (network.shape(communicator).ranks == 1) return {.communicator = communicator};
  auto plans = Tuner(exchange, communicator, network).candidates();
  for (Plan& plan : plans) {
    // A stack's own kernels work only among GPUs that reach each other's memory.
    if (exchange.latencies > 1 || !plan.crosses_fabric()) plan.latency *= exchange.latencies;
  }
  keep_if_any(plans, [&](const Plan& plan) { return plan.algorithm == network.nccl.algorithm; });
  keep_if_any(plans, [&](const Plan& plan) { return plan.protocol == network.nccl.protocol; });
  Plan best = *std::ranges::min_element(plans, {}, &Plan::time);
  const GroupShape& shape = network.shape(communicator);
  for (const Correction& correction : network.nccl.corrections) {
    if (correction.op != exchange.op || correction.ranks != shape.ranks || correction.domains != shape.domains)
      continue;
    const double factor = correction.at(exchange.size);
    for (Seconds* part : {&best.latency, &best.local, &best.fabric}) *part *= factor;
    best.link_time *= factor;
  }

  // The expected slowest of n exponentially spread links is behind by the spread times about ln n.
  const double straggling = 1 + network.link_spread() * std::log(std::max(1.0, shape.domains / 2.0));
  best.fabric *= straggling;
  best.link_time *= straggling;
  return best;
}

double bus_factor(Collective op, int ranks) {
  const double others = (ranks - 1.0) / ranks;
  if (op == Collective::all_reduce) return 2 * others;
  return op == Collective::all_gather || op == Collective::reduce_scatter || op == Collective::all_to_all ? others : 1;
}

}  // namespace racktwin::sim
