#include "plan/purchase/appraisal.hpp"

#include <cmath>
#include <nlohmann/json.hpp>

namespace racktwin::plan {
namespace {

double gpu_hours(double mean_gpus) { return mean_gpus * (year / hour); }

core::Json years_of(const Valuation& design) {
  core::Json years;
  for (int passed = 0; passed < design.books.years(); ++passed) {
    const YearlyUse use = use_in_year(design.needs, passed);
    const double load = use.load[0] + use.load[1];
    const SiteYear site = design.site_at(load);
    const SiteYear with_rented = design.site_at(load + use.rented);
    years.push_back({{"year", passed + 1},
                     {"serving_gpus", use.serving},
                     {"training_gpus", use.batch},
                     {"at_night_gpus", use.at_night},
                     {"left_over_gpus", use.left_over},
                     {"rented_gpus", use.rented},
                     {"reserved_cost", use.bill.reserved.value()},
                     {"on_demand_cost", use.bill.on_demand.value()},
                     {"spot_cost", use.bill.spot.value()},
                     {"mean_kw", site.energy / year / kilowatt},
                     {"energy_kwh", site.energy / kilowatt_hour},
                     {"pue", site.it_energy > Joules{} ? site.energy / site.it_energy : 1},
                     {"water_l", site.water.value()},
                     {"carbon_kg", site.carbon.value()},
                     {"rented_kwh", (with_rented.energy - site.energy) / kilowatt_hour},
                     {"rented_carbon_kg", (with_rented.carbon - site.carbon).value()}});
  }
  return years;
}

/// The same hardware rented in one way only. Spot GPUs are no way to keep a deadline, but show what that costs.
core::Json ways_to_have_it(const Valuation& design) {
  core::Json ways;
  const auto add = [&](const char* way, const Valuation& valuation) {
    ways.push_back({{"way", way}, {"npv", valuation.npv().value()}});
  };
  const bool builds = design.books.terms.housing == Housing::build;
  Valuation housed = design;
  housed.books.terms.housing = builds ? Housing::colocate : Housing::build;
  add(builds ? "own and build" : "own, colocated", design);
  add(builds ? "own, colocated" : "own and build", housed);
  add("rent, best mix", design.all_rented());

  const auto add_only = [&](const char* way, const auto& only) {
    Valuation rented = design.all_rented();
    for (Rents* rents : {&rented.needs.rents, &rented.needs.serving_rents}) {
      *rents = only(*rents);
      if (rents->on_demand == Rent{}) return;
    }
    add(way, rented);
  };
  add_only("rent, reserved", [](const Rents& rents) { return Rents{rents.reserved * 1e6, rents.reserved}; });
  add_only("rent, on demand", [](const Rents& rents) { return Rents{rents.on_demand}; });
  add_only("rent, spot", [](const Rents& rents) { return Rents{rents.spot / spot_yield}; });
  return ways;
}

}  // namespace

core::Json appraise(const Valuation& valuation, core::Json services) {
  const Books& books = valuation.books;
  const CashFlow flow = valuation.cash_flow();
  const CashFlow rented = valuation.all_rented().cash_flow();
  const Dollars npv = present_value(flow, books);

  double discounted_hours = 0;
  for (int number = 1; number <= books.years(); ++number) {
    const YearlyUse use = use_in_year(valuation.needs, number - 1);
    discounted_hours += gpu_hours(use.owned() + use.rented) * books.share_of_year(number) * books.discount(number);
  }
  const double per_gpu_hour = discounted_hours > 0 ? npv.value() / discounted_hours : 0;
  for (core::Json& service : services) {
    const double tokens = service.value("tokens", 0.0);
    if (tokens > 0) service["per_million_tokens"] = per_gpu_hour * gpu_hours(service["mean_gpus"]) / tokens * 1e6;
  }

  core::Json appraisal{{"npv", npv.value()},
                       {"per_gpu_hour", per_gpu_hour},
                       {"cash_flow", as_json(flow)},
                       {"rented_cash_flow", as_json(rented)},
                       {"years", years_of(valuation)},
                       {"own_or_rent", ways_to_have_it(valuation)},
                       {"services", std::move(services)}};
  if (const auto time = payback(flow, rented, books)) appraisal["payback_s"] = time->value();
  return appraisal;
}

}  // namespace racktwin::plan
