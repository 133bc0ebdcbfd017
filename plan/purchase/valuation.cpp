#include "plan/purchase/valuation.hpp"

#include <algorithm>

namespace racktwin::plan {

SiteYear Valuation::site_at(double load) const {
  if (site.empty()) return {};
  const auto above =
      std::find_if(site.begin() + 1, site.end() - 1, [&](const SiteYear& each) { return each.load >= load; });
  const SiteYear& low = *(above - 1);
  const double share = (load - low.load) / (above->load - low.load);
  const auto between = [&](auto figure) { return low.*figure + share * ((*above).*figure - low.*figure); };
  return {load,
          between(&SiteYear::utilities),
          between(&SiteYear::energy),
          between(&SiteYear::it_energy),
          between(&SiteYear::carbon),
          between(&SiteYear::water)};
}

CashFlow Valuation::cash_flow(const Factors& factors) const {
  Outlay outlay{{}, equipment * factors.equipment_price, plant * factors.plant_price};
  for (const NodeLot& lot : lots)
    outlay.hardware += lot.price * (&lot == lots.data() ? factors.node_price : factors.serving_node_price);

  std::vector<RunningYear> running;
  for (int passed = 0; passed < books.years(); ++passed) {
    const YearlyUse use = use_in_year(needs, passed, factors);
    running.push_back({site_at(use.load[0] + use.load[1]).utilities * factors.energy_price,
                       use.bill.total() * factors.cloud_price, needs.gpus + needs.serving_gpus,
                       it_capacity * factors.plant_price, floor});
  }
  return cash_flow_of({outlay}, running, books);
}

Valuation Valuation::all_rented() const {
  Valuation rented{books, needs};
  rented.needs.gpus = 0;
  rented.needs.serving_gpus = 0;
  return rented;
}

}  // namespace racktwin::plan
