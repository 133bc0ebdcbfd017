#include "sim/sections/spares.hpp"

#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <map>
#include <vector>

namespace racktwin::sim {
namespace {

constexpr double most_waiting = 0.05;
constexpr double most_nodes_down = 1e6;

/// Over the trace's own nodes and span. A node with two faults at once counts twice, as it would take two spares.
NodesDown nodes_down_in(const workloads::FaultTrace& trace) {
  std::map<Seconds, int> changes;
  for (const auto& fault : trace.faults) {
    ++changes[fault.start];
    --changes[fault.start + fault.length];
  }

  double mean = 0;
  double mean_square = 0;
  double down = 0;
  Seconds since;
  for (const auto& [time, change] : changes) {
    const double share = (time - since) / trace.span;
    mean += share * down;
    mean_square += share * down * down;
    down += change;
    since = time;
  }
  return {mean, std::max(0.0, mean_square - mean * mean)};
}

/// A cluster is whole copies of the watched nodes at independent times, and a random sample of one more.
NodesDown scaled_to(const NodesDown& watched, double copies) {
  const double whole = std::floor(copies);
  const double part = copies - whole;
  const double of_sample = part * part * watched.variance + part * (1 - part) * watched.mean;
  return {copies * watched.mean, whole * watched.variance + of_sample};
}

}  // namespace

double NodesDown::share_above(int nodes) const {
  if (mean <= 0) return 0;
  const bool has_bursts = variance > 1.001 * mean;
  if (!has_bursts) return boost::math::gamma_p(nodes + 1.0, mean);
  return boost::math::ibetac(mean * mean / (variance - mean), nodes + 1.0, mean / variance);
}

double NodesDown::mean_above(int nodes) const {
  double sum = 0;
  for (int count = nodes;; ++count) {
    const double share = share_above(count);
    sum += share;
    if (share < 1e-9) return sum;
  }
}

NodesDown nodes_down(int nodes, Frequency each_fails, Seconds repair) {
  const double mean = std::min(nodes * (each_fails * repair), most_nodes_down);
  return {mean, mean};
}

NodesDown nodes_down(const Failures& failures, const topology::Cluster& cluster) {
  const topology::Node& node = cluster.node;
  const auto rate_of = [](std::optional<Seconds> mtbf, int parts) {
    return Frequency(mtbf ? parts / mtbf->value() : 0);
  };
  std::vector causes{nodes_down(cluster.nodes, failures.node_rate(node), failures.node_repair(node)),
                     nodes_down(cluster.nodes, rate_of(failures.link_mtbf, node.nics), failures.network_repair())};
  if (failures.spot)
    causes.push_back(nodes_down(cluster.nodes, rate_of(failures.spot->mtbf, 1), failures.spot->replacement));
  if (failures.recorded) {
    const double watched = failures.trace_nodes.value_or(failures.recorded->nodes);
    causes.push_back(scaled_to(nodes_down_in(*failures.recorded), cluster.nodes / watched));
  }

  NodesDown all;
  for (const NodesDown& cause : causes) {
    all.mean += cause.mean;
    all.variance += cause.variance;
  }
  return all;
}

int enough_spares(const NodesDown& down, int nodes) {
  const auto nodes_paid_for = [&](int spares) { return (nodes + spares) / (1 - down.share_above(spares)); };
  int spares = static_cast<int>(std::min(down.mean, most_nodes_down));
  while (down.share_above(spares) > most_waiting || nodes_paid_for(spares + 1) < nodes_paid_for(spares)) ++spares;
  return spares;
}

}  // namespace racktwin::sim
