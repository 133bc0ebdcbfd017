// Every figure of a result that is not one job's own, and those of jobs that decide between designs.
#include <algorithm>
#include <nlohmann/json.hpp>
#include <type_traits>

#include "sim/figures/figure.hpp"

namespace racktwin::sim {
namespace {

using core::Json;
using MaybeJson = std::optional<Json>;
using enum Measure;

template <class T>
MaybeJson in_unit(const T& value, Measure measure) {
  if constexpr (requires { value.has_value(); }) {
    return value ? in_unit(*value, measure) : std::nullopt;
  } else if constexpr (std::is_same_v<T, std::vector<Watts>>) {
    Json list = Json::array();
    for (const Watts each : value) list.push_back(*in_unit(each, measure));
    return MaybeJson(std::in_place, std::move(list));
  } else if constexpr (std::is_same_v<T, Watts>) {
    return Json(value / (measure == kilowatts ? kilowatt : Watts(1)));
  } else if constexpr (std::is_same_v<T, Seconds>) {
    return Json(value / (measure == years ? year : Seconds(1)));
  } else if constexpr (std::is_same_v<T, Joules>) {
    return Json(value / kilowatt_hour);
  } else if constexpr (std::is_same_v<T, Kelvin>) {
    return Json(in_celsius(value));
  } else if constexpr (requires { T::dimension; }) {
    return Json(value.value());
  } else {
    return Json(value);
  }
}

// How a further pool's value joins the total.
constexpr auto sum = [](auto& total, const auto& part) { total += part; };
constexpr auto most = [](auto& total, const auto& part) { total = std::max(total, part); };
constexpr auto least = [](auto& total, const auto& part) { total = std::min(total, part); };
constexpr auto listed = [](auto& total, const auto& part) { total.insert(total.end(), part.begin(), part.end()); };
constexpr auto same_or_mixed = [](std::string& total, const std::string& part) {
  total = total == part ? part : "mixed";
};
constexpr auto by_pool_only = [](auto& total, const auto& /*part*/) { total.reset(); };

class Declarations {
 public:
  /// `member` is one of Totals, or a function that reaches one.
  template <class Member, class Combine>
  Declarations& kept(const std::string& key, const std::string& label, Measure measure, Member member,
                     Combine combine) {
    derived(key, label, measure, member);
    all.back().combine = [=](Totals& total, const Totals& pool) {
      combine(std::invoke(member, total), std::invoke(member, pool));
    };
    return *this;
  }

  template <class Formula>
  Declarations& derived(const std::string& key, const std::string& label, Measure measure, Formula formula) {
    reported(key, label, measure);
    all.back().value = [=](const Totals& totals) { return in_unit(std::invoke(formula, totals), measure); };
    return *this;
  }

  Declarations& reported(const std::string& key, const std::string& label, Measure measure) {
    all.push_back({key, label, measure});
    return *this;
  }

  // These say more of the figure before them.
  Declarations& headline(int place, Figure::Better better = Figure::Better::lower) {
    all.back().headline = place;
    all.back().better = better;
    return *this;
  }
  Declarations& in_line(const std::string& line) {
    all.back().text_line = line;
    return *this;
  }

  std::vector<Figure> all;
};

constexpr auto higher = Figure::Better::higher;

double part_of(double part, double whole) { return whole > 0 ? part / whole : 0; }

void declare_cluster(Declarations& list) {
  const auto utilization = [](const Totals& run) {
    return std::min(1.0, part_of(run.busy_gpu_time.value(), run.gpus * run.duration.value()));
  };
  list.derived("duration_s", "Time", seconds, &Totals::duration).headline(1);
  list.kept("cluster.nodes", "Nodes", nodes, &Totals::nodes, sum);
  list.kept("cluster.gpus", "GPUs", gpus, &Totals::gpus, sum);
  list.kept("cluster.gpu", "GPU", plain, &Totals::gpu, same_or_mixed);
  list.kept("cluster.node", "Node", plain, &Totals::node, same_or_mixed);
  list.derived("cluster.utilization", "Utilization", share, utilization).headline(40, higher);
  list.kept("cluster.spares", "Spare nodes", nodes, &Totals::spares, sum);
  list.kept("fabric.node_racks", "Racks of nodes", plain, &Totals::node_racks, sum);
  list.kept("fabric.switch_racks", "Racks of switches", plain, &Totals::switch_racks, sum);
}

void declare_energy(Declarations& list) {
  const auto overhead = [](const Totals& run) {
    return std::max(1.0, part_of(run.energy.total().value(), run.energy.it().value()));
  };
  const auto water_use = [](const Totals& run) { return part_of(run.water.value(), run.energy.it() / kilowatt_hour); };

  list.kept("energy.cooling", "Cooling", plain, &Totals::cooling, same_or_mixed);
  list.kept("energy.weather", "Weather", plain, &Totals::weather, same_or_mixed);
  list.derived("energy.it_kwh", "IT energy", kilowatt_hours, [](const Totals& run) { return run.energy.it(); });
  list.derived("energy.facility_kwh", "Energy", kilowatt_hours, [](const Totals& run) { return run.energy.total(); })
      .headline(10);
  list.derived("energy.pue", "PUE", pue, overhead).headline(22);
  list.kept("energy.peak_kw", "Peak power", kilowatts, &Totals::peak, sum).headline(21);
  list.kept("energy.design_kw", "Power to build for", kilowatts, &Totals::design, sum).headline(20);
  list.kept("energy.it_peak_kw", "Peak IT power", kilowatts, &Totals::it_peak, sum);
  list.kept("energy.it_capacity_kw", "IT capacity", kilowatts, &Totals::it_capacity, sum);
  list.kept("energy.step_swing_kw", "Swing in a step", kilowatts, &Totals::step_swing, sum);
  list.kept("energy.node_mean_kw", "A node's mean draw", kilowatts, &Totals::node_mean, by_pool_only);
  list.kept("energy.water_l", "Water", litres, &Totals::water, sum).headline(23);
  list.derived("energy.water_l_per_kwh", "Water a kWh", litres_per_kwh, water_use);
  list.kept("energy.reused_kwh", "Heat reused", kilowatt_hours, &Totals::reused, sum);
  list.kept("energy.hottest_gpu_c", "Hottest GPU", degrees, &Totals::hottest_gpu, most);
  list.kept("energy.lowest_cap_w", "Lowest cap", watts, &Totals::lowest_cap, least);
  list.kept("energy.throttled_s", "Held by heat", seconds, &Totals::throttled, most);
  list.kept("energy.site_limited_s", "Held by the site's limit", seconds, &Totals::site_limited, most);
  for (std::size_t use = 0; use < Totals().energy.by_use.size(); ++use) {
    const std::string name = core::name_of(static_cast<power::Use>(use));
    const auto its_energy = [use](auto& run) -> auto& { return run.energy.by_use[use]; };
    list.kept("energy.breakdown_kwh." + name, "Energy: " + name, kilowatt_hours, its_energy, sum);
  }
  list.kept("energy.rack_kw", "Racks' peaks", kilowatts, &Totals::racks, listed);
}

void declare_carbon(Declarations& list) {
  const auto intensity = [](const Totals& run) {
    return part_of(1000 * run.carbon.value(), run.energy.total() / kilowatt_hour);
  };
  list.kept("carbon.grid", "Grid", plain, &Totals::grid, same_or_mixed);
  list.kept("carbon.operational_kg", "Carbon", kilograms, &Totals::carbon, sum).headline(11);
  list.kept("carbon.market_based_kg", "Market-based carbon", kilograms, &Totals::market_carbon, sum);
  list.kept("carbon.embodied_kg", "Embodied carbon", kilograms, &Totals::embodied, sum).headline(12);
  list.derived("carbon.mean_g_per_kwh", "Carbon intensity", grams_per_kwh, intensity);
  list.kept("carbon.carbon_free_share", "Carbon-free share", share, &Totals::carbon_free_share, by_pool_only);
}

/// An offer is null unless every pool that works has a price.
void declare_offer(Declarations& list, const std::string& key, const std::string& label,
                   std::optional<power::CloudOffer> power::Cost::*member) {
  Figure& figure = list.reported(key, label, dollars).all.back();
  figure.value = [member](const Totals& run) -> MaybeJson {
    const auto& offer = run.cost.*member;
    if (!offer) return Json();
    Json written{{"total", offer->price.value()}};
    if (run.is_of_one_pool)
      written["break_even_utilization"] = offer->break_even_utilization ? Json(*offer->break_even_utilization) : Json();
    return MaybeJson(std::in_place, std::move(written));
  };
  figure.combine = [member](Totals& all, const Totals& pool) {
    auto& total = all.cost.*member;
    const auto& part = pool.cost.*member;
    if (pool.busy_gpu_time == Seconds{}) return;
    if (all.busy_gpu_time == Seconds{} || !part) {
      total = part;
    } else if (total) {
      total->price += part->price;
    }
  };
}

void declare_cost(Declarations& list) {
  using power::Bills;
  using power::Capital;
  using power::Cost;
  const auto of_capital = [](Dollars Capital::*part) {
    return [part](auto& run) -> auto& { return run.cost.capital.*part; };
  };
  const auto of_bills = [](Dollars Bills::*part) {
    return [part](auto& run) -> auto& { return run.cost.bills.*part; };
  };
  const auto of_cost = [](Dollars Cost::*part) {
    return [part](auto& run) -> auto& { return run.cost.*part; };
  };
  const auto hourly = [](const Totals& run) {
    return run.busy_gpu_time > Seconds{} ? std::optional(run.cost.total() / (run.busy_gpu_time / hour)) : std::nullopt;
  };

  list.derived("cost.currency", "Currency", plain, [](const Totals& /*run*/) { return std::string("USD"); });
  list.derived("cost.capex", "Purchase price", dollars, [](const Totals& run) { return run.cost.capital.total(); })
      .headline(3);
  list.derived("cost.energy", "Cost of energy", dollars, of_bills(&Bills::energy));
  list.derived("cost.total", "Cost", dollars, [](const Totals& run) { return run.cost.total(); }).headline(2);
  list.kept("cost.capex_breakdown.nodes", "Price of the nodes", dollars, of_capital(&Capital::nodes), sum);
  list.kept("cost.capex_breakdown.spares", "Price of the spares", dollars, of_capital(&Capital::spares), sum);
  list.kept("cost.capex_breakdown.network", "Price of the networks", dollars, of_capital(&Capital::network), sum);
  list.kept("cost.capex_breakdown.storage", "Price of the storage", dollars, of_capital(&Capital::storage), sum);
  list.kept("cost.capex_breakdown.plant", "Price of the plant", dollars, of_capital(&Capital::plant), sum);
  list.kept("cost.breakdown.capital", "Cost of capital", dollars, of_cost(&Cost::capital_share), sum);
  list.kept("cost.breakdown.maintenance", "Maintenance", dollars, of_cost(&Cost::maintenance), sum);
  list.kept("cost.breakdown.energy", "Energy bill", dollars, of_bills(&Bills::energy), sum);
  list.kept("cost.breakdown.demand", "Demand charges", dollars, of_bills(&Bills::demand), sum);
  list.kept("cost.breakdown.water", "Water bill", dollars, of_bills(&Bills::water), sum);
  list.kept("cost.interest", "Interest", dollars, of_cost(&Cost::interest), sum);
  list.kept("cost.ownership", "Cost of ownership", dollars, of_cost(&Cost::ownership), sum);
  list.derived("cost.ownership_years", "Years of ownership", years, &Totals::hardware_life);
  declare_offer(list, "cost.cloud_on_demand", "On demand", &Cost::on_demand);
  declare_offer(list, "cost.cloud_reserved", "Reserved", &Cost::reserved);
  declare_offer(list, "cost.cloud_spot", "Spot", &Cost::spot);
  list.derived("cost.per_gpu_hour", "Cost a GPU-hour", dollars, hourly);
  list.derived("cost.capex_per_gpu", "Price a GPU", dollars,
               [](const Totals& run) { return run.cost.capital.total() / run.gpus; })
      .headline(4)
      .in_line("Cost");
  list.kept("cost.per_million_tokens", "Cost a million tokens", dollars, &Totals::per_million_tokens, by_pool_only);
  list.kept("cost.per_exaflop", "Cost an exaFLOP", dollars, &Totals::per_exaflop, by_pool_only);
}

void declare_work(Declarations& list) {
  list.reported("jobs.0.step_time_s", "Step time", seconds).headline(30);
  list.reported("jobs.0.tokens_per_s", "Tokens", per_second).headline(31, higher);
  list.reported("jobs.0.mfu", "MFU", share).headline(32, higher);
  list.reported("jobs.0.peak_memory_bytes", "Peak memory", bytes).headline(33);
  list.reported("operations.goodput", "Goodput", share).headline(34, higher);
  list.reported("jobs.0.output_tokens_per_s", "Output tokens", per_second).headline(35, higher);
  list.reported("jobs.0.first_token_s.p99", "First token, p99", seconds).headline(36);
  list.reported("operations.wait_s.p95", "Wait, p95", seconds).headline(41);
  list.reported("plan.cost", "Planned cost", dollars);
  list.reported("plan.npv", "Present value", dollars);
}

}  // namespace

const std::vector<Figure>& figures() {
  static const std::vector<Figure> all = [] {
    Declarations list;
    for (const auto declare : {declare_cluster, declare_energy, declare_carbon, declare_cost, declare_work})
      declare(list);
    return list.all;
  }();
  return all;
}

}  // namespace racktwin::sim
