#include <nlohmann/json.hpp>

#include "cli/commands.hpp"
#include "cli/load.hpp"
#include "cli/terminal.hpp"
#include "plan/report/reconcile_page.hpp"

namespace racktwin::cli {

ExitStatus reconcile(const ReconcileCommand& options) {
  const Reconciliation result = racktwin::reconcile(open_scenario(options.scenario), options.asked);
  std::string text = bold(result.verdict) + "\n";
  for (const std::string& remark : result.remarks) text += "  " + remark + "\n";
  text += "\n" + aligned(plan::measures_table(core::Json::parse(result.json)), "lrrrr", 2);
  if (options.fits)
    text += "\nThose are after the fit. Use it with `cluster: {calibration: " + options.asked.profile + "}`.\n";

  print(options.scenario.json ? result.json : text);
  warn(result.warnings);
  return done;
}

}  // namespace racktwin::cli
