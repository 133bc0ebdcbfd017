#include "sim/campaign/meter.hpp"

#include <algorithm>
#include <utility>

#include "sim/scenario/as_built.hpp"

namespace racktwin::sim {
namespace {

constexpr std::size_t most_jobs_in_detail = 10'000;

}  // namespace

Meter::Meter(const Scenario& scenario, std::vector<int> pools, Operations& operations, bool keep_details)
    : facility_(scenario.pool(pools.front()).facility), pools_(std::move(pools)) {
  std::vector<AsBuilt> built;
  std::vector<Watts> loads;
  Watts all_loads;
  for (const int index : pools_) {
    const Scenario& pool = scenario.pool(index);
    all_loads += loads.emplace_back(built.emplace_back(pool).most_it_power(pool.cluster.gpus(), pool.power_cap()).it());
  }

  const double headroom = facility_.capacity ? *facility_.capacity / all_loads : 1;
  const auto grain = operations.jobs() > most_jobs_in_detail ? std::optional(hour) : std::nullopt;
  for (std::size_t member = 0; member < pools_.size(); ++member) {
    const int index = pools_[member];
    sites_.emplace_back(scenario.pool(index), built[member], headroom * loads[member], scenario.start_time(),
                        operations.pool(index), keep_details, grain);
  }
}

/// A synchronous job's GPUs all reach their cap in the same moments, so the limit must hold for that and not for the
/// mean over a step.
Seconds Meter::begin(Seconds now) {
  for (Site& site : sites_) site.observe(now);

  const auto keeps_limit = [&](int level) {
    Watts most;
    for (const Site& site : sites_) most += site.most_draw(level);
    return most <= *facility_.power_limit;
  };
  const int level = facility_.power_limit ? highest_level(Site::cap_levels, keeps_limit) : Site::cap_levels;

  Seconds until = never;
  for (Site& site : sites_) until = std::min(until, site.begin(level));
  return until;
}

void Meter::pass(Seconds length) {
  Watts draw;
  for (const Site& site : sites_) draw += site.draw();
  if (length > Seconds{}) peak_ = std::max(peak_, draw);
  for (Site& site : sites_) site.pass(length);
}

Watts Meter::design_draw(int level, const power::Air& outdoors) const {
  Watts draw;
  for (const Site& site : sites_) draw += site.design_draw(level, outdoors);
  return draw;
}

const power::Air& Meter::hottest_hour(int level) const {
  return *std::ranges::max_element(facility_.weather.hottest, {},
                                   [&](const power::Air& air) { return design_draw(level, air); });
}

void Meter::close(Campaign& whole) && {
  const auto keeps_limit = [&](int level) {
    return !facility_.power_limit || design_draw(level, hottest_hour(level)) <= *facility_.power_limit;
  };
  const int level = highest_level(Site::cap_levels, keeps_limit);
  const power::Air& hottest = hottest_hour(level);
  const SiteTotals totals{.pool = pools_.front(), .peak = peak_, .design = design_draw(level, hottest)};

  for (std::size_t member = 0; member < pools_.size(); ++member) {
    Campaign& part = sites_[member].campaign();
    part.design = sites_[member].design_draw(level, hottest);
    if (pools_[member] > 0) {
      whole.pools[pools_[member] - 1] = std::move(part);
    } else {
      part.pools = std::move(whole.pools);
      whole = std::move(part);
    }
  }
  whole.sites.push_back(totals);
}

std::deque<Meter> meters_of(const Scenario& scenario, Operations& operations, bool keep_details) {
  std::vector<std::vector<int>> sites{{0}};
  for (int pool = 1; pool < scenario.pool_count(); ++pool) {
    if (scenario.pool(pool).shares_main_site) {
      sites.front().push_back(pool);
    } else {
      sites.push_back({pool});
    }
  }

  std::deque<Meter> meters;
  for (auto& pools : sites) meters.emplace_back(scenario, std::move(pools), operations, keep_details);
  return meters;
}

}  // namespace racktwin::sim
