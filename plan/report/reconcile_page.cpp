#include "plan/report/reconcile_page.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "core/settings/settings.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "plan/report/charts.hpp"
#include "sim/figures/figure.hpp"

namespace racktwin::plan {

std::string key_of_unit(const std::string& unit) {
  return unit == "W" ? "_w" : unit == "s" ? "_s" : unit.empty() ? "pue" : "_c";
}

std::vector<core::Names> measures_table(const core::Json& reconciled) {
  std::vector<core::Names> rows{{"measure", "points", "measured", "simulated", "error"}};
  for (const core::Json& measure : reconciled.at("measures")) {
    const std::string key = key_of_unit(measure.at("unit"));
    rows.push_back({core::replace_all(measure.at("of").get<std::string>(), "_", " "),
                    core::grouped(measure.at("points")), sim::spoken_figure(key, measure.at("measured")),
                    sim::spoken_figure(key, measure.at("simulated")), core::percent(measure.at("error"))});
  }
  return rows;
}

core::Names reconciled_remarks(const core::Json& reconciled) {
  core::Names lines;
  for (const core::Json& finding : reconciled.at("findings")) {
    const std::string since = core::replace_all(finding.at("since").get<std::string>().substr(0, 16), "T", " ");
    lines.push_back(fmt::format("Since {} UTC, {}.", since, finding.at("text").get<std::string>()));
  }
  for (const core::Json& fit : reconciled.value("fits", core::Json::array())) {
    lines.push_back(fmt::format("A fit to the earlier half of the {} brings its error on the later half from {} to {}.",
                                core::replace_all(fit.at("name").get<std::string>(), "_", " "),
                                core::percent(fit.at("error_before")), core::percent(fit.at("error_after"))));
  }
  return lines;
}

std::string reconcile_report(const core::Json& reconciled) {
  Html charts;
  for (const core::Json& measure : reconciled.at("measures")) {
    const core::Json& series = measure.at("series");
    std::vector<Curve> curves{{"measured"}, {"simulated"}};
    for (Curve& curve : curves) {
      for (std::size_t point = 0; point < series.at("at").size(); ++point)
        curve.points.emplace_back(series["at"][point], series.at(curve.label).at(point));
    }
    const ChartAxis across = measure.at("name") == "step_time" ? ChartAxis{"step", "step", false}
                                                               : ChartAxis{"time into the run", "_s", false};
    charts += xy_chart(core::replace_all(measure.at("of").get<std::string>(), "_", " "), across,
                       {"", key_of_unit(measure.at("unit"))}, curves);
  }

  Html body = tag("p class=verdict", reconciled.at("verdict").get<std::string>()) +
              bullet_list(reconciled_remarks(reconciled)) + html_table(measures_table(reconciled)) +
              tag("div class=charts", charts);
  if (!reconciled.at("warnings").empty()) body += tag("h2", "What was assumed") + bullet_list(reconciled["warnings"]);
  return whole_page(reconciled.at("name").get<std::string>() + ", measured and simulated", body);
}

}  // namespace racktwin::plan
