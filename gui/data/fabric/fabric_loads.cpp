#include "gui/data/fabric/fabric_loads.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <map>
#include <set>
#include <string>
#include <tuple>
#include <unordered_map>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "gui/data/columns.hpp"
#include "gui/data/fabric/cable_finder.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {
namespace {

constexpr std::size_t most_periods = 24;

/// Fills in the links without their cables, and returns the loads of each job.
std::vector<std::vector<FabricLoads::Load>> read_loads(const std::string& file, FabricLoads& fabric) {
  std::vector<std::vector<FabricLoads::Load>> by_job;
  Labels jobs;
  Labels traffic;
  std::unordered_map<std::string, int> links;
  read_in_stretches(file, "link", [&](const core::Table& table) {
    const std::array columns{table.column("job"), table.column("tier"), table.column("link"), table.column("traffic"),
                             table.column("id")};
    const auto [job_column, tier, name, cause, id] = columns;
    std::vector<double> capacities;
    std::vector<double> rates;
    append_numbers(table, "capacity_bytes_per_s", capacities);
    append_numbers(table, "load_bytes_per_s", rates);
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      const core::Row& row = table.rows[i];
      const int job = jobs.number_of(row.at(job_column));
      const auto [link, is_new] = links.try_emplace(row.at(id), core::count_of(fabric.links));
      if (is_new) fabric.links.push_back({cell_text(row.at(name)), qt(row.at(tier)), capacities[i]});
      by_job.resize(jobs.all().size());
      by_job[job].push_back({link->second, rates[i], 0, job, traffic.number_of(row.at(cause))});
    }
  });
  fabric.jobs = jobs.all();
  fabric.traffic = traffic.all();
  return by_job;
}

/// Each set of jobs that runs together begins at the start of one of them.
std::set<std::vector<int>> concurrent_jobs(const FabricLoads& fabric) {
  std::set<std::vector<int>> sets;
  for (int job = 0; job < core::count_of(fabric.jobs) && sets.size() < most_periods; ++job) {
    const std::vector<int> together = fabric.jobs_at(fabric.spans_s[job].first);
    sets.insert(std::ranges::count(together, job) > 0 ? together : std::vector{job});
  }
  return sets;
}

FabricLoads read_fabric(const Result& result, const Pool& pool) {
  const std::string file = result.file(pool.files + "links.csv");
  FabricLoads fabric;
  auto reading = std::async(std::launch::async, [&] { return read_loads(file, fabric); });
  fabric.wiring = read_wiring(result, pool);
  fabric.pod_starts = fabric.wiring.pod_starts();
  fabric.by_job = reading.get();
  for (const QString& job : fabric.jobs) fabric.spans_s.push_back(result.span_of_job(job));
  CableFinder finder(fabric.wiring);
  for (FabricLoads::Link& link : fabric.links) {
    link.cables = finder.cables_of(link.name);
    if (link.cables.empty())
      throw core::InputError(
          {file}, "the scenario's fabric has no link '" + link.name.toStdString() + "'; run the scenario again");
  }
  for (const auto& jobs : concurrent_jobs(fabric)) fabric.periods.push_back(fabric.period_of(jobs));
  if (fabric.periods.empty()) fabric.periods.push_back(fabric.period_of({}));
  std::ranges::stable_sort(fabric.periods, std::greater(), &FabricLoads::Period::hottest);
  return fabric;
}

}  // namespace

std::vector<int> FabricLoads::jobs_at(double time_s) const {
  std::vector<int> running = core::sequence(core::count_of(spans_s));
  std::erase_if(running,
                [&](int job) { return !(spans_s[job].first <= time_s && time_s < spans_s[job].second - 1e-6); });
  return running;
}

FabricLoads::Period FabricLoads::period_of(const std::vector<int>& running) const {
  Period period{.loads = std::vector<Load>(links.size()), .by_cable = std::vector(wiring.cables.size(), -1)};
  std::vector<double> largest(links.size());
  for (const int job : running) {
    period.name += (period.name.isEmpty() ? "" : " + ") + jobs[job];
    for (const auto& load : by_job[job]) {
      auto& sum = period.loads[load.link];
      const double rate = sum.rate + load.rate;
      if (load.rate > largest[load.link]) std::tie(sum, largest[load.link]) = std::tie(load, load.rate);
      sum.rate = rate;
      sum.utilization = rate / std::max(1.0, links[load.link].capacity);
    }
  }
  std::erase_if(period.loads, [](const auto& load) { return load.rate <= 0; });
  std::ranges::stable_sort(period.loads, std::greater(), &Load::utilization);
  for (int load = core::count_of(period.loads) - 1; load >= 0; --load) {
    for (const int cable : links[period.loads[load].link].cables) {
      if (wiring.cables[cable].gigabits > 0) period.by_cable[cable] = load;
    }
  }
  return period;
}

std::vector<FabricLoads> read_fabrics(const Result& result) {
  std::vector<FabricLoads> all;
  for (const Pool& pool : result.pools()) all.push_back(read_fabric(result, pool));
  return all;
}

}  // namespace racktwin::gui
