#include "plan/purchase/recommendation.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "sim/figures/figure.hpp"

namespace racktwin::plan {
namespace {

std::string said_money(const core::Json& dollars) { return core::spoken(Dollars(dollars.get<double>())); }

core::Names broken_limits(const Row& row, const Goals& goals) {
  core::Names broken;
  for (const Limit& limit : stated(goals.limits)) {
    if (const auto value = row.figure(limit.figure); value > limit.most)
      broken.push_back(fmt::format("its {} of {} is past {}", limit.name == "budget" ? "price" : limit.name,
                                   sim::spoken_figure(limit.figure, *value),
                                   sim::spoken_figure(limit.figure, limit.most)));
  }
  return broken;
}

/// By the line of the cash flow that differs most.
std::string why_dearer(const core::Json& loser, const core::Json& winner) {
  const double gap = loser["npv"].get<double>() - winner["npv"].get<double>();
  if (gap < 0)
    return fmt::format("it costs {} less, but is worse by the plan's objective", core::spoken(Dollars(-gap)));

  std::pair<double, const char*> most{0, ""};
  for (const auto& [line, words] : {std::pair{"purchase", "to buy"},
                                    {"rent", "for rented GPUs"},
                                    {"utilities", "for energy"},
                                    {"upkeep", "for upkeep"},
                                    {"space", "for space"}}) {
    double more = 0;
    for (std::size_t number = 0; number < loser["cash_flow"].size(); ++number)
      more += loser["cash_flow"][number][line].get<double>() - winner["cash_flow"][number][line].get<double>();
    if (more > most.first) most = {more, words};
  }
  if (most.first == 0) return "it costs the same";
  return fmt::format("{} more in present value; it pays {} more {}", core::spoken(Dollars(gap)),
                     core::spoken(Dollars(most.first)), most.second);
}

std::string use_of_years(const core::Json& years) {
  const core::Json& first = years.front();
  const auto gpus = [](const core::Json& count) { return core::grouped(std::llround(count.get<double>())); };
  std::string text =
      fmt::format("In its first year, on average, {} GPUs serve, {} train and {} are left over.",
                  gpus(first["serving_gpus"]), gpus(first["training_gpus"]), gpus(first["left_over_gpus"]));
  const auto renting = std::ranges::find_if(years, [](const core::Json& each) { return each["rented_gpus"] >= 0.5; });
  if (renting == years.end()) return text + " Nothing is rented.";
  return text + fmt::format(" From year {} it rents, {} GPUs in the last.", (*renting)["year"].get<int>(),
                            gpus(years.back()["rented_gpus"]));
}

std::string own_or_rent_said(const core::Json& best, const core::Json& purchase) {
  const core::Json& rented = purchase["own_or_rent"][2]["npv"];
  if (rented < best["npv"])
    return fmt::format("Renting the same GPUs for all of it would cost less: {}. Buy only if they cannot be had.",
                       said_money(rented));
  const std::string text =
      fmt::format("Renting the same GPUs for all of it would cost {} at list prices", said_money(rented));
  if (!purchase.contains("payback_s")) return text + ".";
  return fmt::format("{}, and against that the purchase pays back in {}.", text,
                     core::spoken(Seconds(purchase["payback_s"].get<double>())));
}

}  // namespace

core::Json runners_up(const std::vector<Appraised>& designs, const std::vector<Row>& rows, const Goals& goals,
                      std::optional<int> winner) {
  const auto rank = [&](int point) {
    const Row& row = rows[point];
    const bool is_within = broken_limits(row, goals).empty();
    const double figure = row.figure(is_within ? figure_of(goals.minimize) : "plan.cost").value_or(0);
    return std::tuple{row.status, !is_within, row.status == Status::ok ? figure : -point};
  };
  std::vector<int> points = core::sequence(core::count_of(designs));
  std::ranges::stable_sort(points, {}, rank);

  core::Json listed = core::Json::array();
  std::set<int> platforms;
  if (winner) platforms.insert(designs[*winner].platform);
  for (const int point : points) {
    if (!platforms.insert(designs[point].platform).second) continue;
    const Row& row = rows[point];
    core::Json& entry =
        listed.emplace_back(core::Json{{"row", point + 1}, {"label", designs[point].label}, {"why", row.reason}});
    if (row.status != Status::ok) continue;

    const core::Names broken = broken_limits(row, goals);
    entry["why"] = broken.empty()
                       ? why_dearer(designs[point].design["appraisal"], designs[winner.value()].design["appraisal"])
                       : core::join(broken, "; ");
    entry.update(
        {{"price", *row.figure("plan.cost")}, {"npv", *row.figure("plan.npv")}, {"within_limits", broken.empty()}});
  }
  return listed;
}

std::string purchase_verdict(const core::Json& best, const core::Json& purchase) {
  return fmt::format("Buy {}, for {}. Over {} all that the demand costs has a present value of {}, likely {} to {}.",
                     best["label"].get<std::string>(), said_money(best["cost"]),
                     core::spoken(Seconds(purchase["horizon_s"].get<double>())), said_money(best["npv"]),
                     said_money(best["npv_low"]), said_money(best["npv_high"]));
}

core::Names purchase_reasons(const core::Json& best, const core::Json& purchase) {
  core::Names lines;
  if (const core::Json& others = purchase["runners_up"]; !others.empty())
    lines.push_back(fmt::format("The nearest other hardware is {}: {}.", others[0]["label"].get<std::string>(),
                                others[0]["why"].get<std::string>()));
  lines.push_back(fmt::format(
      "With prices, demand, faults and the model's error drawn together, this design is the cheapest in {:.0f}% "
      "of the draws, and some size of its hardware in {:.0f}%.",
      100 * best["best_share"].get<double>(), 100 * purchase["hardware_best_share"].get<double>()));
  lines.push_back(use_of_years(purchase["years"]));
  lines.push_back(own_or_rent_said(best, purchase));

  const core::Json& inputs = purchase["sensitivities"];
  const auto worth = [](const core::Json& input) { return input["worth_of_knowing"].get<double>(); };
  if (const auto most = std::ranges::max_element(inputs, {}, worth); most != inputs.end() && worth(*most) >= 1)
    lines.push_back(fmt::format("Before you sign, get {}: knowing that would save {} on average.",
                                (*most)["remedy"].get<std::string>(), core::spoken(Dollars(worth(*most)))));
  return lines;
}

}  // namespace racktwin::plan
