#include "sim/result/operations_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <iterator>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/tables/table.hpp"
#include "core/text.hpp"

namespace racktwin::sim {
namespace {

std::string seconds_cell(Seconds time) { return fmt::format("{:.12g}", time.value()); }

int first_node_of(const Scenario& scenario, int pool) {
  return pool == 0 ? 0 : first_node_of(scenario, pool - 1) + scenario.pool(pool - 1).cluster.nodes;
}

/// "0-3 7".
std::string nodes_cell(const Scenario& scenario, const Stay& stay) {
  const topology::Cluster& cluster = scenario.pool(stay.pool).cluster;
  std::vector<std::pair<int, int>> nodes;
  for (const auto& [from, to] : stay.ranges) {
    if (nodes.empty() || nodes.back().second + 1 < cluster.node_of(from)) nodes.emplace_back(cluster.node_of(from), 0);
    nodes.back().second = cluster.node_of(to - 1);
  }
  core::Names parts;
  const int offset = first_node_of(scenario, stay.pool);
  for (const auto& [first, last] : nodes)
    parts.push_back(first == last ? std::to_string(offset + first)
                                  : fmt::format("{}-{}", offset + first, offset + last));
  return core::join(parts, " ");
}

std::string jobs_csv(const Scenario& scenario, const Roster& roster) {
  std::string table = "name,tenant,gpus,submit_s,start_s,end_s,wait_s,outcome,pool,failures,recorded_wait_s\n";
  for (int job = 0; job < core::count_of(roster.entries); ++job) {
    const Entry& entry = roster.entries[job];
    const auto recorded = roster.is_declared(job) ? std::nullopt : roster.logged(job).recorded_wait;
    table += core::csv_line({roster.name_of(scenario, job), roster.tenants[entry.tenant].name,
                             std::to_string(entry.gpus), seconds_cell(entry.submit), seconds_cell(entry.start),
                             seconds_cell(entry.end), seconds_cell(entry.start - entry.submit),
                             entry.is_late() ? "late" : "finished", scenario.pool(entry.pool).written_cluster.name,
                             std::to_string(entry.failures), recorded ? seconds_cell(*recorded) : ""});
  }
  return table;
}

/// An outage has one for each node that it stops. A fault that is of no node has an empty one.
core::Names node_cells(const Scenario& scenario, const FaultRecord& record) {
  const FaultEvent& fault = record.fault;
  std::vector<int> nodes;
  if (fault.kind == FaultKind::plant) {
    const PartFault& outage = scenario.pool(record.pool).failures.of_parts[fault.part];
    std::ranges::merge(outage.broken_nodes, outage.dark_nodes, std::back_inserter(nodes));
  } else if (fault.kind <= FaultKind::link || fault.kind >= FaultKind::slow) {
    nodes = {fault.part};
  }

  core::Names cells;
  for (const int node : nodes) cells.push_back(std::to_string(first_node_of(scenario, record.pool) + node));
  return cells.empty() ? core::Names{""} : cells;
}

}  // namespace

core::Files operations_files(const Scenario& scenario, const History& history) {
  std::string stays = "job,start_s,end_s,nodes,gpus,ended_by\n";
  for (const Stay& stay : history.stays) {
    stays += fmt::format(
        "{},{},{},{},{},{}\n", stay.job, seconds_cell(stay.from), seconds_cell(stay.to), nodes_cell(scenario, stay),
        stay.gpus, std::array{"finishing", "failure", "preemption", "resizing", "pause"}[static_cast<int>(stay.end)]);
  }
  std::string queue = "time_s,waiting_jobs,waiting_gpus,busy_gpus,down_gpus\n";
  for (const QueueState& state : history.states)
    queue += fmt::format("{},{},{},{},{}\n", seconds_cell(state.time), state.waiting_jobs, state.waiting_gpus,
                         state.busy_gpus, state.down_gpus);
  std::string faults = "time_s,repaired_s,kind,node,job\n";
  for (const FaultRecord& record : history.faults) {
    const auto& [fault, pool, job] = record;
    for (const std::string& node : node_cells(scenario, record))
      faults += fmt::format("{},{},{},{},{}\n", seconds_cell(fault.time), seconds_cell(fault.time + fault.length),
                            core::name_of(fault.kind), node, job >= 0 ? std::to_string(job) : "");
  }
  core::Files files;
  files.emplace_back("jobs.csv", jobs_csv(scenario, history.roster));
  files.emplace_back("allocations.csv", std::move(stays));
  files.emplace_back("queue.csv", std::move(queue));
  files.emplace_back("failures.csv", std::move(faults));
  return files;
}

}  // namespace racktwin::sim
