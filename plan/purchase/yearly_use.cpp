#include "plan/purchase/yearly_use.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace racktwin::plan {
namespace {

constexpr int hours_a_day = 24;
using ByHour = std::array<double, hours_a_day>;

/// A GPU is worth reserving if it would be rented for a larger share of the time than reserved over on demand.
void rent_by_hour(ByHour gpus, const Rents& rents, RentBill& bill) {
  std::ranges::sort(gpus, std::greater());
  const double break_even = rents.reserved > Rent{} ? rents.reserved / rents.on_demand : 1;
  const double reserved = break_even < 1 ? gpus[static_cast<int>(break_even * hours_a_day)] : 0;
  bill.reserved += reserved * rents.reserved * year;
  for (const double wanted : gpus)
    bill.on_demand += std::max(0.0, wanted - reserved) * rents.on_demand * year / hours_a_day;
}

void rent_for_batch(const BatchNeed& need, double gpus, const Rents& rents, RentBill& bill) {
  Rent cheapest = rents.on_demand;
  Dollars* way = &bill.on_demand;
  for (const auto& [rate, line] : {std::pair{rents.reserved / need.duty, &bill.reserved},
                                   {need.can_wait ? rents.spot / spot_yield : Rent{}, &bill.spot}}) {
    if (rate > Rent{} && rate < cheapest) std::tie(cheapest, way) = std::pair{rate, line};
  }
  *way += gpus * cheapest * year;
}

/// Returns the GPUs that serving holds at its peak.
double use_for_serving(const Needs& needs, int passed, const Strain& strain, YearlyUse& use) {
  ByHour wanted{};
  double peaks = 0;
  double draws = 0;
  for (const FleetNeed& fleet : needs.fleets) {
    const double peak = fleet.peak_gpus * std::pow(1 + fleet.growth, passed) * strain.demand * strain.serving_time;
    peaks += peak;
    draws += peak * fleet.draw_share;
    for (int at = 0; at < hours_a_day; ++at) wanted[at] += peak * fleet.daily.share_of_peak(at * hour);
  }
  if (peaks == 0) return 0;

  const bool is_apart = needs.serving_gpus > 0;
  const double room = is_apart ? needs.serving_gpus : needs.gpus;
  const double held = std::min(room, peaks);
  for (double& gpus : wanted) {
    use.serving += std::min(gpus, room) / hours_a_day;
    gpus = std::max(0.0, gpus - room);
    use.rented += gpus / hours_a_day;
  }
  rent_by_hour(wanted, needs.serving_rents, use.bill);

  // A worker under a light load draws about half of what its load would add at the peak.
  use.load[is_apart ? 1 : 0] = (use.serving + held) / 2 * draws / peaks;
  return held;
}

}  // namespace

YearlyUse use_in_year(const Needs& needs, int passed, const Strain& strain) {
  YearlyUse use;
  const double held = use_for_serving(needs, passed, strain, use);
  const bool shares = needs.serving_gpus == 0;
  const double by_day = (needs.gpus - (shares ? held : 0)) * needs.usable_share;
  const double by_night = shares ? (held - use.serving) * night_yield : 0;

  const auto gpus_of = [&](const BatchNeed& need) {
    return need.mean_gpus * std::pow(1 + need.growth, passed) * strain.demand * strain.run_time *
           (1 + need.lost_share * (strain.faults - 1));
  };
  double fitting = 0;
  for (const BatchNeed& need : needs.batches) fitting += need.fits ? gpus_of(need) : 0;
  use.batch = std::min(fitting, by_day + by_night);
  use.at_night = std::max(0.0, use.batch - by_day);

  for (const BatchNeed& need : needs.batches) {
    const double owned = need.fits && fitting > 0 ? gpus_of(need) * (use.batch / fitting) : 0;
    use.load[0] += owned * need.draw_share;
    use.rented += gpus_of(need) - owned;
    rent_for_batch(need, gpus_of(need) - owned, needs.rents, use.bill);
  }
  use.left_over = needs.gpus + needs.serving_gpus - use.owned();
  return use;
}

}  // namespace racktwin::plan
