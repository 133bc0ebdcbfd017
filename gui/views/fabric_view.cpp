#include "gui/views/fabric_view.hpp"

#include <QHash>
#include <QItemSelectionModel>
#include <QModelIndex>
#include <QStringList>
#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/axis.hpp"
#include "gui/widgets/pieces.hpp"

namespace racktwin::gui {
namespace {

constexpr int listed_of_a_tier = 100;

/// The hottest of each tier come first, since thousands of alike links would otherwise hide the other tiers.
std::vector<int> loads_to_list(const FabricLoads& fabric, const FabricLoads::Period& period) {
  QHash<QString, int> counts;
  std::vector<int> firsts;
  std::vector<int> others;
  for (int load = 0; load < core::count_of(period.loads); ++load) {
    const int rank = counts[fabric.links[period.loads[load].link].tier]++;
    if (rank < listed_of_a_tier) (rank == 0 ? firsts : others).push_back(load);
  }
  firsts.insert(firsts.end(), others.begin(), others.end());
  return firsts;
}

}  // namespace

FabricView::FabricView(Workspace& workspace)
    : PartView(workspace, "fabric", read_fabric),
      periods_(named_combo("jobs running")),
      scale_(named_combo("colour scale", {"to the hottest link", "to 100%"})),
      table_(new TableView("hot links", hot_links_)) {
  add_control("Running", periods_);
  add_control("Colours", scale_);
  for (QComboBox* combo : {periods_, scale_})
    connect(combo, &QComboBox::currentIndexChanged, this, [this] { present_again(); });
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
    if (index.isValid()) map_->show_load(listed_[index.row()]);
    table_->scrollTo(index.siblingAtColumn(0));
  });
  table_->setFixedHeight(12 * fontMetrics().height());
  body()->addWidget(card_of({map_}), 1);
  body()->addWidget(card_of({table_}));
}

std::pair<QString, QString> FabricView::excuse(const Result& result, const FabricLoads* /*part*/) const {
  if (result.figure(result.main_pool() + "fabric.switches") > 0) return {};
  return {"This design has no fabric",
          "Its nodes are joined by no switches. Give it more nodes, or NICs, to see a tree."};
}

const FabricLoads::Period& FabricView::period() const { return part()->periods[periods_->currentIndex()]; }

QString FabricView::present() {
  const FabricLoads& fabric = *part();
  QStringList names;
  for (const auto& each : fabric.periods) names.push_back(each.name);
  set_choices(periods_, names);
  set_control_visible(periods_, names.size() > 1);
  const double hottest = period().utilization(period().loads.empty() ? -1 : 0);
  const double step = hottest > 0 ? round_step(hottest / 10) : 1;
  map_->set_fabric(part(), periods_->currentIndex(),
                   scale_->currentIndex() == 0 && hottest > 0 ? std::ceil(hottest / step) * step : 1);
  const auto number = [](const QString& text) { return Cell{.text = text, .is_number = true}; };
  Grid grid{{{"Hottest links, each tier's first"},
             {"Tier"},
             {"Job"},
             {"Mostly"},
             number("Mean rate"),
             number("Capacity"),
             number("Load")}};
  listed_ = loads_to_list(fabric, period());
  for (const int listed : listed_) {
    const FabricLoads::Load& load = period().loads[listed];
    const FabricLoads::Link& link = fabric.links[load.link];
    grid.rows.push_back({{QString(link.name).replace("->", "→")},
                         {link.tier},
                         {fabric.jobs[load.job]},
                         {fabric.traffic[load.traffic]},
                         number(spoken("bytes_per_s", load.rate)),
                         number(spoken("bytes_per_s", link.capacity)),
                         number(qt(core::percent(load.utilization)))});
  }
  hot_links_->show(grid);
  table_->fit_columns();
  const Result& result = *design().result;
  const auto dead = std::ranges::count(fabric.wiring.cables, 0, &Wiring::Cable::gigabits);
  return QString(result.main_pool().empty() ? "" : "The first pool. ") +
         QString("%1, %2 routing: %3, %4%5, %6 bisection. ")
             .arg(result.text("fabric.technology"), result.text("fabric.routing"),
                  counted(core::count_of(fabric.wiring.devices) - fabric.wiring.nodes(), "switch"),
                  counted(core::count_of(fabric.wiring.cables), "cable"),
                  dead > 0 ? QString(" (%1 dead)").arg(dead) : "",
                  spoken("bytes_per_s", result.figure(result.main_pool() + "fabric.bisection_bytes_per_s"))) +
         (hottest > 0 ? "Loads are means over a step." : "No job with a model sends anything over it.");
}

std::string FabricView::csv() const {
  std::string csv =
      csv_row({"link", "tier", "utilization", "load_bytes_per_s", "capacity_bytes_per_s", "job", "traffic"});
  for (const FabricLoads::Load& load : period().loads) {
    const FabricLoads::Link& link = part()->links[load.link];
    csv += csv_row({link.name, link.tier, exact(load.utilization), exact(load.rate), exact(link.capacity),
                    part()->jobs[load.job], part()->traffic[load.traffic]});
  }
  return csv;
}

}  // namespace racktwin::gui
