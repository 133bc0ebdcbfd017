#include "topology/routing/switch_graph.hpp"

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/breadth_first_search.hpp>
#include <memory>
#include <unordered_map>

#include "core/arithmetic.hpp"

namespace racktwin::topology {

struct SwitchGraph::Graph {
  using Adjacency = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, int, std::vector<int>>;
  Adjacency edges;  // A vertex holds its tier, and an edge its trunks.
};

SwitchGraph::SwitchGraph(const Wiring& wiring) : graph_(std::make_unique<Graph>()) {
  auto& graph = graph_->edges;
  for (const auto& device : wiring.switches) boost::add_vertex(device.tier, graph);
  std::unordered_map<std::size_t, Graph::Adjacency::edge_descriptor> bundles;
  for (int index = 0; index < core::count_of(wiring.trunks); ++index) {
    const Trunk& trunk = wiring.trunks[index];
    if (trunk.rate == Bandwidth{}) continue;
    const auto [bundle, is_new] = bundles.try_emplace(trunk.lower * wiring.switches.size() + trunk.upper);
    if (is_new) bundle->second = boost::add_edge(trunk.lower, trunk.upper, graph).first;
    graph[bundle->second].push_back(index);
  }
}

SwitchGraph::SwitchGraph(SwitchGraph&&) noexcept = default;
SwitchGraph::~SwitchGraph() = default;

std::vector<std::uint8_t> SwitchGraph::distances(const std::vector<int>& targets) const {
  const auto& graph = graph_->edges;
  std::vector<std::uint8_t> hops(boost::num_vertices(graph), unreachable);
  for (const int target : targets) hops[target] = 0;
  std::vector<boost::default_color_type> colours(hops.size(), boost::white_color);
  boost::queue<std::size_t> frontier;
  boost::breadth_first_visit(graph, targets.begin(), targets.end(), frontier,
                             boost::make_bfs_visitor(boost::record_distances(hops.data(), boost::on_tree_edge())),
                             colours.data());
  return hops;
}

std::vector<int> components(const Wiring& wiring, int tier) {
  // Each switch points to an earlier one of its part, and the first to itself.
  std::vector<int> labels = core::sequence(core::count_of(wiring.switches));
  const auto first_of = [&](int at) {
    for (; labels[at] != at; at = labels[at]) labels[at] = labels[labels[at]];
    return at;
  };
  for (const Trunk& trunk : wiring.trunks) {
    const int highest = std::max(wiring.switches[trunk.lower].tier, wiring.switches[trunk.upper].tier);
    if (trunk.rate == Bandwidth{} || highest > tier) continue;
    const int one = first_of(trunk.lower);
    const int other = first_of(trunk.upper);
    labels[std::max(one, other)] = std::min(one, other);
  }

  // Numbered in the order of their first switches.
  for (int found = 0, at = 0; at < core::count_of(labels); ++at)
    labels[at] = labels[at] == at ? found++ : labels[labels[at]];
  return labels;
}

std::vector<int> SwitchGraph::next_trunks(int from, const std::vector<std::uint8_t>& distances) const {
  const auto& graph = graph_->edges;
  std::vector<int> trunks;
  for (const auto& edge : boost::make_iterator_range(boost::out_edges(from, graph))) {
    if (distances[boost::target(edge, graph)] + 1 != distances[from]) continue;
    trunks.insert(trunks.end(), graph[edge].begin(), graph[edge].end());
  }
  return trunks;
}

}  // namespace racktwin::topology
