#include "sim/network/traffic.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>

#include "core/arithmetic.hpp"

namespace racktwin::sim {
namespace {

using core::count_of;
using topology::Cluster;
using topology::Port;
using Ports = std::vector<Port>;
using Flows = std::vector<Flow>;

/// The distinct NICs of the first `heads` of these GPUs, in the order of their rails.
Ports ports_of(std::vector<int> gpus, const Cluster& cluster, int heads) {
  if (!std::ranges::is_sorted(gpus)) std::ranges::sort(gpus);
  gpus.resize(std::min(count_of(gpus), heads));
  Ports ports;
  ports.reserve(gpus.size());
  for (const int gpu : gpus) {
    const auto [first, rails] = cluster.ports_of(gpu);
    for (int rail = first.rail; rail < first.rail + rails; ++rail) {
      if (ports.empty() || ports.back().node != first.node || ports.back().rail != rail)
        ports.push_back({first.node, rail});
    }
  }
  return ports;
}

/// Channel `c` leaves by the sender's `c`th NIC and enters by the receiver's, which keeps it on one rail.
void connect(const Ports& from, const Ports& to, double share, Flows& flows) {
  const std::size_t channels = std::max(from.size(), to.size());
  for (std::size_t c = 0; c < channels; ++c)
    flows.push_back({from[c % from.size()], to[c % to.size()], share / static_cast<double>(channels)});
}

/// In NCCL's binary tree the odd positions are leaves. The root, 0, has no parent.
int tree_parent(int position, int count) {
  const int bit = position & -position;
  const int parent = (position ^ bit) | (bit << 1);
  return parent < count ? parent : position ^ bit;
}

/// Two trees each carry half of the data, up and then down. The second is the first mirrored, or shifted by one for
/// an odd count, so that a node inside one tree is a leaf of the other (Sanders, Speck and Träff 2009).
Flows double_tree(const std::vector<Ports>& domains) {
  const int count = count_of(domains);
  Flows flows;
  for (const bool second : {false, true}) {
    const auto at = [&](int position) {
      return !second ? position : count % 2 == 0 ? count - 1 - position : (position + 1) % count;
    };
    for (int position = 1; position < count; ++position) {
      connect(domains[at(position)], domains[at(tree_parent(position, count))], 0.5, flows);
      connect(domains[at(tree_parent(position, count))], domains[at(position)], 0.5, flows);
    }
  }
  return flows;
}

Flows all_to_all(const std::vector<int>& gpus, const Cluster& cluster, const Nccl& nccl, int most_flows) {
  std::map<int, std::vector<int>> by_node;
  for (const int gpu : gpus) by_node[cluster.node_of(gpu)].push_back(gpu);
  std::vector<std::pair<std::vector<int>, Ports>> nodes;
  nodes.reserve(by_node.size());
  for (const auto& [node, members] : by_node)
    nodes.emplace_back(members, ports_of(members, cluster, count_of(members)));
  const int count = count_of(nodes);
  const int rails = count_of(nodes.front().second);
  const int shifts =
      std::clamp(most_flows / (count * rails * (nccl.pxn ? 1 : rails)), std::min(count - 1, 8), count - 1);
  Flows flows;
  for (int i = 0; i < shifts; ++i) {
    const int shift = 1 + static_cast<int>((i + 0.5) * (count - 1) / shifts);
    for (int node = 0; node < count; ++node) {
      const auto& [senders, from] = nodes[node];
      const auto& [receivers, to] = nodes[(node + shift) % count];
      if (cluster.domain_of(senders.front()) == cluster.domain_of(receivers.front())) continue;
      const double share = 1.0 * count_of(senders) * count_of(receivers) / count_of(gpus) * (count - 1) / shifts;
      if (nccl.pxn) {
        connect(from, to, share, flows);
        continue;
      }
      for (const Port port : from) connect({port}, to, share / count_of(from), flows);
    }
  }
  return flows;
}

/// Each domain exchanges an equal shard with each server. Evenly spaced senders stand for the others, as above.
Flows to_servers(const std::vector<Ports>& domains, int servers, bool pulls, int most_flows) {
  const int count = count_of(domains);
  const int senders = std::clamp(most_flows / (servers * count_of(domains.front())), std::min(count - 1, 8), count - 1);
  const double share = (count - 1.0) / senders / servers;
  Flows flows;
  for (int server = 0; server < servers; ++server) {
    for (int i = 0; i < senders; ++i) {
      const Ports& worker = domains[(server + 1 + static_cast<int>((i + 0.5) * (count - 1) / senders)) % count];
      pulls ? connect(domains[server], worker, share, flows) : connect(worker, domains[server], share, flows);
    }
  }
  return flows;
}

void add_send(int from, int to, const Cluster& cluster, const Nccl& nccl, Flows& flows) {
  if (cluster.domain_of(from) == cluster.domain_of(to)) return;
  const int beside_the_rail = from - from % cluster.node.gpus + to % cluster.node.gpus;
  const auto [out, out_rails] = cluster.ports_of(nccl.pxn ? beside_the_rail : from);
  const auto [in, in_rails] = cluster.ports_of(to);
  const int channels = std::max(out_rails, in_rails);
  for (int channel = 0; channel < channels; ++channel)
    flows.push_back(
        {{out.node, out.rail + channel % out_rails}, {in.node, in.rail + channel % in_rails}, 1.0 / channels});
}

}  // namespace

std::vector<std::vector<int>> by_domain(const Cluster& cluster, const std::vector<int>& gpus) {
  std::vector<std::vector<int>> domains;
  if (std::ranges::is_sorted(gpus)) {
    for (auto first = gpus.begin(), last = first; first != gpus.end(); first = last) {
      const int domain = cluster.domain_of(*first);
      last = std::find_if(first + 1, gpus.end(), [&](int gpu) { return cluster.domain_of(gpu) != domain; });
      domains.emplace_back(first, last);
    }
    return domains;
  }

  std::unordered_map<int, int> position;
  for (const int gpu : gpus) {
    const auto [found, is_new] = position.try_emplace(cluster.domain_of(gpu), count_of(domains));
    if (is_new) domains.emplace_back();
    domains[found->second].push_back(gpu);
  }
  return domains;
}

std::vector<Flow> flows_of(Pattern pattern, const std::vector<int>& gpus, const Cluster& cluster, const Nccl& nccl,
                           int most_flows, int servers) {
  Flows flows;
  if (pattern == Pattern::pair || pattern == Pattern::shift) {
    const int sends = pattern == Pattern::pair ? 1 : count_of(gpus);
    for (int i = 0; i < sends; ++i) add_send(gpus[i], gpus[(i + 1) % gpus.size()], cluster, nccl, flows);
    return flows;
  }
  // Every host of a slice sends its own chips' part.
  const int heads =
      cluster.node.interconnect.kind == topology::InterconnectKind::torus ? count_of(gpus) : nccl.network_heads;
  std::vector<Ports> domains;
  for (auto& members : by_domain(cluster, gpus)) domains.push_back(ports_of(std::move(members), cluster, heads));
  if (domains.size() == 1) return flows;
  if (pattern == Pattern::all_to_all) return all_to_all(gpus, cluster, nccl, most_flows);
  if (pattern == Pattern::tree) return double_tree(domains);
  if (pattern == Pattern::push || pattern == Pattern::pull)
    return to_servers(domains, std::min(servers, count_of(domains)), pattern == Pattern::pull, most_flows);
  for (std::size_t i = 0; i < domains.size(); ++i) connect(domains[i], domains[(i + 1) % domains.size()], 1, flows);
  return flows;
}

}  // namespace racktwin::sim
