#include "plan/purchase/purchase.hpp"

#include <fmt/core.h>

#include <filesystem>

#include "core/arithmetic.hpp"
#include "core/outputs/markup.hpp"
#include "core/spoken.hpp"
#include "core/statistics.hpp"
#include "core/text.hpp"
#include "plan/capacity/design_run.hpp"
#include "plan/purchase/doubts.hpp"
#include "plan/purchase/recommendation.hpp"
#include "sim/result/hall_summary.hpp"

namespace racktwin::plan {
namespace {

Brief brief_of(core::Node& document, const core::Node& block, Goals goals) {
  Brief brief{.wanted = wanted_in(document, block, goals)};
  if (!goals.quotes.absolute.empty())
    brief.quotes = read_quotes(goals.quotes.absolute, sim::exchange_rates_of(document));
  if (!goals.horizon) {
    core::Node bare = document.only({"economics", "exchange_rates"});
    core::assign(bare, "cluster.nodes=1");
    goals.horizon = std::clamp(sim::resolve_scenario(bare).economics.hardware_life, 30 * day, 30 * year);
  }

  // Each demand has taken these as its own.
  goals.limits.deadline = goals.limits.first_token = goals.limits.next_token = std::nullopt;
  brief.goals = std::move(goals);
  return brief;
}

core::Json plan_assumptions(const core::Node& block, const Goals& goals) {
  core::Json all = core::Json::array();
  const auto add = [&](const std::string& key, const std::string& value, const char* why) {
    if (block.written_at(key) == nullptr)
      all.push_back(
          {{"key", "plan." + key}, {"value", value}, {"why", why}, {"source", "racktwin's default, an estimate"}});
  };
  const AccountTerms usual;
  const auto percent = [](double share) { return fmt::format("{:g}%", 100 * share); };
  add("horizon", core::spoken(*goals.horizon), "A longer one favours owning.");
  add("rent", "growth", "The first year runs on your own GPUs, and whatever outgrows them can be rented.");
  add("accounts.resale", percent(usual.resale), "Nothing is sold at the horizon, not even the building.");
  add("accounts.price_fall", percent(usual.price_fall) + " a year",
      "Rented GPUs, and hardware that is bought again, get cheaper.");
  add("accounts.colocation", core::spoken(usual.colocation * kilowatt) + "/kW a month", "Building is set against it.");
  add("accounts.staff", core::spoken(usual.staff), "Staff are only in economics.maintenance.");
  add("accounts.tax", percent(usual.tax), "All figures are before tax.");
  return all;
}

Row row_of_design(const Appraised& appraised) {
  const core::Json& design = appraised.design;
  core::Json summary = design.value("figures", core::Json::object());
  summary.update({{"feasible", true}, {"infeasible_because", core::Json::array()}});
  for (const char* list : {"warnings", "assumptions"}) summary[list] = design.value(list, core::Json::array());

  Row row = row_of(summary);
  row.status = appraised.status;
  row.reason = design.value("reason", "");
  add_hidden_cells({{"demand", 1}}, summary["assumptions"], row);
  return row;
}

class PurchaseWriter {
 public:
  PurchaseWriter(std::vector<Appraised> designs, const Goals& goals, const core::Node& document)
      : designs_(std::move(designs)), goals_(goals), space_{.directory = std::filesystem::current_path()} {
    for (const Appraised& appraised : designs_) {
      rows_.push_back(row_of_design(appraised));
      space_.labels.push_back(appraised.label);
      space_.scenarios.push_back(core::parse_document(appraised.design["scenario"], document.where.file));
    }
    decision_ = decide(rows_, goals);

    std::vector<Odds::Rival> rivals;
    for (const int point : decision_.feasible) {
      const Appraised& each = designs_[point];
      rivals.push_back({each.label, each.platform, each.design["appraisal"]["npv"], &each.design["values"]});
    }
    odds_.emplace(std::move(rivals));

    // A design that wins some draw is worth a look, even if another beats it as things are expected.
    std::vector<int> front = decision_.feasible;
    std::erase_if(front,
                  [&](int point) { return std::ranges::count(decision_.front, point) == 0 && best_share(point) == 0; });
    decision_.front = std::move(front);
  }

  PlanResult write() {
    PlanResult plan = write_plan(space_, goals_, rows_, decision_);
    core::Json& summary = plan.summary;
    for (core::Json& design : summary["front"]) add_accounts(design);
    for (const char* list : {"binding", "remedies"}) {
      for (core::Json& alternative : summary[list]) add_accounts(alternative["design"]);
    }

    const auto winner = decision_.front.empty() ? std::nullopt : std::optional(decision_.front.front());
    core::Json purchase{{"horizon_s", goals_.horizon->value()},
                        {"runners_up", runners_up(designs_, rows_, goals_, winner)},
                        {"designs", all_points()}};
    if (winner) {
      describe_winner(*winner, purchase, plan.files);
      const core::Names reasons = purchase_reasons(summary["front"][0], purchase);
      summary["reasons"].insert(summary["reasons"].begin(), reasons.size(), "");
      std::ranges::copy(reasons, summary["reasons"].begin());
      summary["verdict"] = purchase_verdict(summary["front"][0], purchase);
    }
    summary["purchase"] = std::move(purchase);
    return plan;
  }

 private:
  [[nodiscard]] double best_share(int point) const {
    const auto found = std::ranges::find(decision_.feasible, point);
    return found == decision_.feasible.end() ? 0
                                             : odds_->best_share(static_cast<int>(found - decision_.feasible.begin()));
  }

  void add_accounts(core::Json& listed) const {
    const int point = listed["row"].get<int>() - 1;
    const core::Json& design = designs_[point].design;
    const auto draws = design["values"]["draws"].get<std::vector<double>>();
    listed.erase("layout");
    listed.update({{"choices", designs_[point].choices},
                   {"npv", design["appraisal"]["npv"]},
                   {"npv_low", core::quantile(draws, 0.05)},
                   {"npv_high", core::quantile(draws, 0.95)},
                   {"best_share", best_share(point)},
                   {"per_gpu_hour", design["appraisal"]["per_gpu_hour"]},
                   {"pue", design["figures"]["energy"]["pue"]},
                   {"water_l", design["figures"]["energy"]["water_l"]},
                   {"floor_m2", design["figures"]["plan"]["floor_m2"]},
                   {"cash_flow", design["appraisal"]["cash_flow"]}});
  }

  [[nodiscard]] core::Json all_points() const {
    core::Json points = core::Json::array();
    for (int point = 0; point < core::count_of(rows_); ++point) {
      if (rows_[point].status != Status::ok) continue;
      points.push_back({{"row", point + 1},
                        {"label", designs_[point].label},
                        {"price", *rows_[point].figure("plan.cost")},
                        {"npv", *rows_[point].figure("plan.npv")},
                        {"within_limits", std::ranges::count(decision_.feasible, point) > 0}});
    }
    return points;
  }

  void describe_winner(int winner, core::Json& purchase, core::Files& files) const {
    const core::Json& design = designs_[winner].design;
    purchase.update(design["appraisal"]);
    purchase["sensitivities"] = odds_->sensitivities(0);

    double share = 0;
    for (const int point : decision_.feasible)
      share += designs_[point].platform == designs_[winner].platform ? best_share(point) : 0;
    purchase["hardware_best_share"] = share;

    core::Node hardware = space_.scenarios[winner];
    for (const char* key : {"jobs", "scheduler"}) hardware.erase(key);
    const core::Json hall = sim::summarise_hall(sim::resolve_scenario(std::move(hardware)));
    for (const char* key : {"price", "floor_m2", "bill", "rack", "racks"}) purchase["hall"][key] = hall[key];

    for (const char* table : {"cash_flow", "years", "services", "own_or_rent", "sensitivities", "runners_up"})
      files.emplace_back(fmt::format("{}.csv", table), core::csv_of(purchase[table]));
    files.emplace_back("bill.csv", core::csv_of(hall["bill"]));
    files.emplace_back("assumptions.csv", core::csv_of(design["assumptions"]));
  }

  std::vector<Appraised> designs_;
  const Goals& goals_;
  Space space_;
  std::vector<Row> rows_;
  Decision decision_;
  std::optional<Odds> odds_;
};

core::Names unused_inputs(const core::Node& document, const Brief& brief) {
  core::Names said;
  for (int index = 0; const core::Node& job : document.find("jobs")->children) {
    if (std::ranges::count(brief.wanted, index++, &Wanted::index) == 0)
      said.push_back(fmt::format("{} is not in plan.demand, and plays no part.", job.text_of("name")));
  }
  return said;
}

}  // namespace

PlanResult plan_purchase(core::Node document, const core::Node& block, Goals goals, int workers,
                         const Progress& progress) {
  const Brief brief = brief_of(document, block, std::move(goals));
  std::vector<Appraised> designs = appraise_choices(document, brief, workers, progress);
  const core::Json assumed = plan_assumptions(block, brief.goals);
  for (Appraised& appraised : designs) {
    core::Json& own = appraised.design["assumptions"];
    if (own.is_null()) own = core::Json::array();
    own.insert(own.end(), assumed.begin(), assumed.end());
  }

  PlanResult plan = PurchaseWriter(std::move(designs), brief.goals, document).write();
  for (const std::string& unused : unused_inputs(document, brief)) plan.summary["reasons"].push_back(unused);
  std::ranges::find(plan.files, "plan.json", &core::Files::value_type::first)->second = core::to_text(plan.summary);
  return plan;
}

}  // namespace racktwin::plan
