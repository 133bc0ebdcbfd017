#include "gui/data/fabric_loads.hpp"

#include <QHash>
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
#include "gui/data/wording.hpp"

namespace racktwin::gui {
namespace {

constexpr std::size_t most_periods = 24;

/// Finds the cables behind the names in links.csv: "node-3 nic 0 -> leaf-0", "spine-1 -> leaf-0", "leaf-0 -> spines"
/// and "the pod of leaf-0 -> cores".
class CableFinder {
 public:
  explicit CableFinder(const Wiring& wiring) : wiring_(wiring), turns_(wiring.cables.size()) {
    for (int device = 0; device < core::count_of(wiring.devices); ++device)
      devices_.emplace(wiring.devices[device].name, device);
  }

  std::vector<int> cables_of(QStringView name) {
    const auto arrow = name.indexOf(u" -> ");
    if (arrow < 0) return {};
    auto found = upwards(name.left(arrow), name.mid(arrow + 4), 0);
    return found.empty() ? upwards(name.mid(arrow + 4), name.left(arrow), 1) : found;
  }

 private:
  std::vector<int> upwards(QStringView lower, QStringView upper, int direction) {
    if (const auto nic = lower.lastIndexOf(u" nic "); nic > 0 && devices_.contains(lower.left(nic))) {
      const auto& up = wiring_.devices[devices_.value(lower.left(nic))].up;
      const int rail = lower.mid(nic + 5).toInt();
      return rail >= 0 && rail < core::count_of(up) ? std::vector{up[rail]} : std::vector<int>{};
    }
    const QStringView pod = u"the pod of ";
    const int device = devices_.value(lower.startsWith(pod) ? lower.mid(pod.size()) : lower, -1);
    if (device < 0) return {};
    if (const int target = devices_.value(upper, -1); target >= 0) {
      // Parallel cables have one name; each link of that name takes the next.
      auto parallel = wiring_.devices[device].up;
      std::erase_if(parallel, [&](int cable) {
        return wiring_.cables[cable].upper != target || wiring_.cables[cable].gigabits == 0;
      });
      return parallel.empty() ? parallel
                              : std::vector{parallel[turns_[parallel.front()].at(direction)++ % parallel.size()]};
    }
    if (!lower.startsWith(pod)) return upper.contains(u" nic ") ? std::vector<int>{} : wiring_.devices[device].up;
    const auto row =
        std::ranges::find_if(wiring_.rows, [&](const Wiring::Row& each) { return each.kind + "s" == upper; });
    return leaving_pod(device, row == wiring_.rows.end() ? core::count_of(wiring_.rows) - 1
                                                         : static_cast<int>(row - wiring_.rows.begin()));
  }

  std::vector<int> leaving_pod(int member, int upper_row) {
    if (!parts_.contains(upper_row)) parts_[upper_row] = wiring_.parts_up_to(upper_row - 1);
    const auto& parts = parts_[upper_row];
    std::vector<int> leaving;
    for (int device = 0; device < core::count_of(parts); ++device) {
      if (parts[device] != parts[member]) continue;
      std::ranges::copy_if(wiring_.devices[device].up, std::back_inserter(leaving),
                           [&](int cable) { return parts[wiring_.cables[cable].upper] != parts[member]; });
    }
    return leaving;
  }

  const Wiring& wiring_;
  QHash<QStringView, int> devices_;
  std::vector<std::array<int, 2>> turns_;
  std::map<int, std::vector<int>> parts_;
};

/// Fills in the links without their cables, and returns the loads of each job.
std::vector<std::vector<FabricLoads::Load>> read_loads(const Result& result, FabricLoads& fabric) {
  std::vector<std::vector<FabricLoads::Load>> by_job;

  Labels jobs;
  Labels traffic;
  std::unordered_map<std::string, int> links;
  std::map<std::pair<int, std::string>, int> repeats;
  read_in_stretches(result.file("links.csv"), "link", [&](const core::Table& table) {
    const std::array columns{table.column("job"), table.column("tier"), table.column("link"), table.column("traffic"),
                             table.find("id")};
    const auto [job_column, tier, name, cause, id] = columns;
    std::vector<double> capacities;
    std::vector<double> rates;
    append_numbers(table, "capacity_bytes_per_s", capacities);
    append_numbers(table, "load_bytes_per_s", rates);
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      const core::Row& row = table.rows[i];
      const int job = jobs.number_of(row.at(job_column));
      // An older folder has no ids, so its parallel cables are told apart by their order.
      const std::string key =
          id >= 0 ? row.at(id) : row.at(name) + "/" + std::to_string(repeats[{job, row.at(name)}]++);
      const auto [link, is_new] = links.try_emplace(key, core::count_of(fabric.links));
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
std::set<std::vector<int>> concurrent_jobs(const Result& result, const QStringList& jobs) {
  std::vector<std::pair<double, double>> spans(jobs.size(), {absent, absent});
  for (std::size_t i = 0; i < result.at("jobs").size(); ++i) {
    const std::string key = "jobs." + std::to_string(i);
    const double start = result.figure(key + ".start_s");
    if (const auto job = jobs.indexOf(result.text(key + ".name")); job >= 0 && std::isnan(spans[job].first))
      spans[job] = {start, start + result.figure(key + ".duration_s")};
  }
  std::set<std::vector<int>> sets;
  for (int job = 0; job < core::count_of(spans) && sets.size() < most_periods; ++job) {
    std::vector<int> together;
    for (int other = 0; other < core::count_of(spans); ++other) {
      if (other == job || (spans[other].first <= spans[job].first && spans[job].first < spans[other].second - 1e-6))
        together.push_back(other);
    }
    sets.insert(together);
  }
  return sets;
}

FabricLoads::Period period_of(const FabricLoads& fabric, const std::vector<int>& jobs,
                              const std::vector<std::vector<FabricLoads::Load>>& by_job) {
  FabricLoads::Period period{.loads = std::vector<FabricLoads::Load>(fabric.links.size()),
                             .by_cable = std::vector(fabric.wiring.cables.size(), -1)};
  std::vector<double> largest(fabric.links.size());
  for (const int job : jobs) {
    period.name += (period.name.isEmpty() ? "" : " + ") + fabric.jobs[job];
    for (const auto& load : by_job[job]) {
      auto& sum = period.loads[load.link];
      const double rate = sum.rate + load.rate;
      if (load.rate > largest[load.link]) std::tie(sum, largest[load.link]) = std::tie(load, load.rate);
      sum.rate = rate;
      sum.utilization = rate / std::max(1.0, fabric.links[load.link].capacity);
    }
  }
  std::erase_if(period.loads, [](const auto& load) { return load.rate <= 0; });
  std::ranges::stable_sort(period.loads, std::greater(), &FabricLoads::Load::utilization);
  for (int load = core::count_of(period.loads) - 1; load >= 0; --load) {
    for (const int cable : fabric.links[period.loads[load].link].cables) {
      if (fabric.wiring.cables[cable].gigabits > 0) period.by_cable[cable] = load;
    }
  }
  return period;
}

}  // namespace

FabricLoads read_fabric(const Result& result) {
  FabricLoads fabric;
  auto reading = std::async(std::launch::async, [&] { return read_loads(result, fabric); });
  fabric.wiring = read_wiring(result);
  fabric.pod_starts = fabric.wiring.pod_starts();
  const auto by_job = reading.get();
  CableFinder finder(fabric.wiring);
  for (FabricLoads::Link& link : fabric.links) {
    link.cables = finder.cables_of(link.name);
    if (link.cables.empty())
      throw core::InputError({result.file("links.csv")}, "the scenario's fabric has no link '" +
                                                             link.name.toStdString() + "'; run the scenario again");
  }
  for (const auto& jobs : concurrent_jobs(result, fabric.jobs))
    fabric.periods.push_back(period_of(fabric, jobs, by_job));
  if (fabric.periods.empty()) fabric.periods.push_back(period_of(fabric, {}, by_job));
  std::ranges::stable_sort(fabric.periods, std::greater(),
                           [](const auto& period) { return period.utilization(period.loads.empty() ? -1 : 0); });
  return fabric;
}

}  // namespace racktwin::gui
