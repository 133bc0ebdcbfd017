#include "plan/report/plan_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/settings/settings.hpp"
#include "core/spoken.hpp"
#include "sim/figures/figure.hpp"

namespace racktwin::plan {

Html limits_table(const core::Json& plan) {
  if (plan.at("limits").empty()) return {};
  std::vector<core::Names> rows{{"limit", "at most", "the best design", ""}};
  for (const core::Json& limit : plan["limits"]) {
    rows.push_back({limit.at("name"), sim::spoken_figure(limit.at("figure"), limit.at("most")),
                    limit.contains("best_design") ? sim::spoken_figure(limit["figure"], limit["best_design"]) : "",
                    limit.at("binds") == true ? "binds" : ""});
  }
  return tag("h2", "Limits") + html_table(rows);
}

std::vector<core::Names> cash_flow_rows(const core::Json& flow) {
  std::vector<core::Names> rows{{"money spent"}};
  for (const core::Json& cash : flow)
    rows[0].push_back(cash.at("year") == 0 ? "at the start" : fmt::format("year {}", cash["year"].get<int>()));

  for (const auto& [key, words] : {std::pair{"purchase", "purchases"},
                                   {"loan", "loan and interest"},
                                   {"utilities", "energy and water"},
                                   {"upkeep", "support, staff, licences"},
                                   {"space", "space"},
                                   {"rent", "rented GPUs"},
                                   {"tax", "tax"},
                                   {"resale", "resale"},
                                   {"total", "total"},
                                   {"depreciation", "depreciation, not cash"}}) {
    core::Names row{words};
    for (const core::Json& cash : flow) {
      const Dollars spent(cash.at(key).get<double>());
      row.push_back(spent == Dollars{} ? "" : spent < Dollars{} ? "-" + core::spoken(-spent) : core::spoken(spent));
    }
    if (std::ranges::count(row, "") < std::ssize(flow)) rows.push_back(std::move(row));
  }
  return rows;
}

}  // namespace racktwin::plan
