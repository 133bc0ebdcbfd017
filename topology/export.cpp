#include "topology/export.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/graphml.hpp>
#include <boost/graph/graphviz.hpp>
#include <set>
#include <sstream>

#include "core/arithmetic.hpp"
#include "core/tables/table.hpp"
#include "core/text.hpp"
#include "topology/shapes/host_list.hpp"

namespace racktwin::topology {
namespace {

using core::count_of;

struct ListedVertex {
  std::string name;
  std::string kind;
};

struct ExportedCable {
  double gigabits = 0;
};

using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::undirectedS, ListedVertex, ExportedCable>;

Graph graph_of(const Wiring& wiring) {
  Graph graph;
  for (const auto& device : wiring.switches) boost::add_vertex({device.name, tier_name(device.tier)}, graph);
  for (const auto& host : wiring.hosts) {
    const auto vertex = boost::add_vertex({host.name, "host"}, graph);
    for (const auto& adapter : host.adapters)
      boost::add_edge(vertex, adapter.leaf, {adapter.rate / gigabit_per_second}, graph);
  }
  for (const auto& trunk : wiring.trunks)
    boost::add_edge(trunk.lower, trunk.upper, {trunk.rate / gigabit_per_second}, graph);
  return graph;
}

std::string as_graphml(Graph graph) {
  boost::dynamic_properties properties;
  properties.property("name", boost::get(&ListedVertex::name, graph));
  properties.property("kind", boost::get(&ListedVertex::kind, graph));
  properties.property("gbps", boost::get(&ExportedCable::gigabits, graph));
  std::ostringstream out;
  boost::write_graphml(out, graph, properties, true);
  return out.str();
}

std::string as_dot(const Graph& graph) {
  std::ostringstream out;
  const auto write_device = [&](std::ostream& to, Graph::vertex_descriptor vertex) {
    const std::string label = core::replace_all(core::replace_all(graph[vertex].name, "\\", "\\\\"), "\"", "\\\"");
    to << fmt::format("[label=\"{}\", shape={}]", label, graph[vertex].kind == "host" ? "ellipse" : "box");
  };
  const auto write_cable = [&](std::ostream& to, const Graph::edge_descriptor& edge) {
    to << fmt::format("[gbps={}{}]", graph[edge].gigabits,
                      graph[edge].gigabits == 0 ? ", color=red, style=dashed" : "");
  };
  boost::write_graphviz(out, graph, write_device, write_cable,
                        [](std::ostream& to) { to << "rankdir=BT; ranksep=1.5;\n"; });
  return out.str();
}

std::string as_cable_list(const Graph& graph) {
  std::string list = core::csv_line({"from", "from_port", "to", "to_port", "gbps"});
  std::vector<int> ports(boost::num_vertices(graph));
  for (const auto& edge : boost::make_iterator_range(boost::edges(graph))) {
    const auto from = boost::source(edge, graph);
    const auto to = boost::target(edge, graph);
    list += core::csv_line({graph[from].name, std::to_string(++ports[from]), graph[to].name,
                            std::to_string(++ports[to]), core::write_number(graph[edge].gigabits)});
  }
  return list;
}

std::string slurm_name(std::string name) {
  std::ranges::replace_if(
      name, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-' && letter != '.'; }, '_');
  return name;
}

std::string as_slurm(const Wiring& wiring) {
  using Names = std::set<std::string, decltype(&naturally_before)>;
  std::vector<Names> nodes(wiring.switches.size(), Names(naturally_before));
  auto children = nodes;
  for (const auto& host : wiring.hosts) {
    for (const auto& adapter : host.adapters) nodes[adapter.leaf].insert(slurm_name(host.name));
  }
  for (const auto& trunk : wiring.trunks) {
    if (wiring.switches[trunk.lower].tier == wiring.switches[trunk.upper].tier) continue;
    children[trunk.upper].insert(slurm_name(wiring.switches[trunk.lower].name));
  }
  std::string text;
  for (int i = 0; i < count_of(nodes); ++i) {
    // Slurm takes Nodes= or Switches= on one line, never both.
    const Names& members = children[i].empty() ? nodes[i] : children[i];
    if (members.empty()) continue;
    text +=
        fmt::format("SwitchName={} {}={}\n", slurm_name(wiring.switches[i].name),
                    children[i].empty() ? "Nodes" : "Switches", compress_host_list({members.begin(), members.end()}));
  }
  return text;
}

}  // namespace

std::string export_wiring(const Wiring& wiring, ExportFormat format) {
  if (format == ExportFormat::slurm) return as_slurm(wiring);
  if (format == ExportFormat::cables) return as_cable_list(graph_of(wiring));
  return format == ExportFormat::dot ? as_dot(graph_of(wiring)) : as_graphml(graph_of(wiring));
}

}  // namespace racktwin::topology
