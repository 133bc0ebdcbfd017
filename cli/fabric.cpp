#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "cli/load.hpp"
#include "cli/summary_text.hpp"
#include "cli/terminal.hpp"
#include "core/spoken.hpp"
#include "sim/result/fabric_summary.hpp"
#include "topology/export.hpp"

namespace racktwin::cli {
namespace {

std::string bill_text(const topology::Bill& bill) {
  std::vector<Cells> rows{{"network", "item", "count", "power", "price"}};
  for (const auto& line : bill.lines) {
    rows.push_back({line.network, line.item, core::grouped(line.count),
                    line.power > Watts{} ? core::spoken(line.power) : "", core::spoken(line.price)});
  }
  rows.push_back({bold("total"), "", "", bold(core::spoken(bill.power)), bold(core::spoken(bill.price))});
  return aligned(rows, "llrrr", 2);
}

}  // namespace

ExitStatus fabric(const FabricOptions& options) {
  const sim::Scenario scenario = load_hardware(options.scenario);
  const topology::Cluster& cluster = scenario.cluster;
  const topology::Bill bill = topology::bill_of_materials(cluster);
  const core::Json summary = sim::summarise_fabric(cluster, bill);
  auto warnings = scenario.warnings;
  if (cluster.nodes > cluster.node.nvlink_domain && summary["bisection_bytes_per_s"] == 0)
    warnings.emplace_back("the fabric is partitioned: some nodes cannot reach each other");
  if (!options.format.empty()) {
    print(
        topology::export_wiring(cluster.fabric->wiring(), choice<topology::ExportFormat>("--export", options.format)));
  } else if (options.scenario.json) {
    print(core::to_text({{"cluster", sim::summarise_cluster(cluster)}, {"fabric", summary}}));
  } else {
    print(fmt::format("{}: {} with {} of {:g} Gb/s each\n", bold(scenario.name), core::counted(cluster.nodes, "node"),
                      core::counted(cluster.node.nics, "NIC"), cluster.link_rate() / gigabit_per_second));
    print(
        aligned({{"Fabric", fabric_line(summary)},
                 {"Cables", fmt::format("{}, with {} optics", core::grouped(bill.cables), core::grouped(bill.optics))},
                 {"Racks", fmt::format("{} of nodes and {} of switches", core::grouped(bill.node_racks),
                                       core::grouped(bill.switch_racks))}},
                "ll", 2));
    if (!bill.lines.empty()) print("\n" + bill_text(bill));
  }
  warn(warnings);
  return done;
}

}  // namespace racktwin::cli
