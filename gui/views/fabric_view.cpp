#include "gui/views/fabric_view.hpp"

#include <QHash>
#include <QItemSelectionModel>
#include <QMenu>
#include <QModelIndex>
#include <QStringList>
#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "gui/data/designs/failed_copy.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/axis.hpp"
#include "gui/widgets/pieces.hpp"
#include "plan/batch/figures.hpp"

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

QString fabric_sentences(const Result& result, const Pool& pool, const Wiring& wiring, bool is_loaded) {
  const std::string keys = pool.keys + "fabric.";
  const auto dead = std::ranges::count(wiring.cables, 0, &Wiring::Cable::gigabits);
  QStringList said{QString("%1, %2 routing: %3, %4%5, %6 bisection.")
                       .arg(result.text(keys + "technology"), result.text(keys + "routing"),
                            counted(core::count_of(wiring.devices) - wiring.nodes(), "switch"),
                            counted(core::count_of(wiring.cables), "cable"),
                            dead > 0 ? QString(" (%1 dead)").arg(dead) : "",
                            spoken("bytes_per_s", result.figure(keys + "bisection_bytes_per_s")))};
  if (const double nodes = result.figure(pool.keys + "cluster.nodes"); nodes < wiring.nodes())
    said << "The cluster is the first " + exact(nodes) + " of its hosts.";
  said << (is_loaded ? "Loads are means over a step." : "No job with a model sends anything over it.");
  if (pool.scenario->nearest("cluster.node.interconnect.kind").text == "torus")
    said << "This is the hosts' network; traffic inside a slice stays on the torus, which is not drawn.";
  return said.join(' ');
}

}  // namespace

FabricView::FabricView(Workspace& workspace)
    : PartView(workspace, "fabric", read_fabrics),
      pools_(named_combo("pool")),
      periods_(named_combo("jobs running")),
      scale_(named_combo("colour scale", {"to 100%", "to the hottest link"})),
      table_(new TableView("hot links", hot_links_)),
      table_card_(card_of({table_})) {
  add_control("Pool", pools_);
  add_control("Running", periods_);
  add_control("Colours", scale_);
  for (QComboBox* combo : {pools_, periods_, scale_})
    connect(combo, &QComboBox::currentIndexChanged, this, [this] { present_again(); });
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
    if (index.isValid()) map_->show_load(listed_[index.row()]);
    table_->scrollTo(index.siblingAtColumn(0));
  });
  table_->setContextMenuPolicy(Qt::CustomContextMenu);
  connect(table_, &QWidget::customContextMenuRequested, this, [this](QPoint at) {
    if (const QModelIndex row = table_->indexAt(at); row.isValid())
      offer_to_cut(fabric_->links[period_->loads[listed_[row.row()]].link], table_->viewport()->mapToGlobal(at));
  });
  table_->setFixedHeight(12 * fontMetrics().height());
  body()->addWidget(card_of({map_}), 1);
  body()->addWidget(table_card_);
}

std::pair<QString, QString> FabricView::excuse(const Result& result, const std::vector<FabricLoads>* /*part*/) const {
  const auto has_switches = [&](const Pool& pool) { return result.figure(pool.keys + "fabric.switches") > 0; };
  if (std::ranges::any_of(result.pools(), has_switches)) return {};
  return {"This design has no fabric",
          "Its nodes are joined by no switches. Give it more nodes, or NICs, to see a tree."};
}

QString FabricView::present() {
  const Result& result = *design().result;
  const std::vector<Pool> pools = result.pools();
  QStringList names;
  for (const Pool& pool : pools) names.push_back(pool.name);
  offer_choices(pools_, names);
  fabric_ = {part(), &part()->at(pools_->currentIndex())};
  names.clear();
  for (const auto& period : fabric_->periods) names.push_back(period.name);
  offer_choices(periods_, names);
  period_ = &fabric_->periods[periods_->currentIndex()];
  const double hottest = period_->hottest();
  const double step = hottest > 0 ? plan::round_step(hottest / 10) : 1;
  map_->set_fabric(fabric_, periods_->currentIndex(),
                   scale_->currentIndex() == 1 && hottest > 0 ? std::ceil(hottest / step) * step : 1);
  set_control_visible(scale_, hottest > 0);
  list_links();
  if (fabric_->wiring.cables.empty()) return "This pool's nodes are joined by no switches.";
  return fabric_sentences(result, pools[pools_->currentIndex()], fabric_->wiring, hottest > 0);
}

void FabricView::list_links() {
  const FabricLoads& fabric = *fabric_;
  Grid grid{{{"Hottest links, each tier's first"},
             {"Tier"},
             {"Job"},
             {"Mostly"},
             number_cell("Mean rate"),
             number_cell("Capacity"),
             number_cell("Load")}};
  listed_ = loads_to_list(fabric, *period_);
  for (const int listed : listed_) {
    const FabricLoads::Load& load = period_->loads[listed];
    const FabricLoads::Link& link = fabric.links[load.link];
    grid.rows.push_back({{QString(link.name).replace("->", "→")},
                         {link.tier},
                         {fabric.jobs[load.job]},
                         {fabric.traffic[load.traffic]},
                         number_cell(spoken("bytes_per_s", load.rate)),
                         number_cell(spoken("bytes_per_s", link.capacity)),
                         number_cell(qt(core::percent(load.utilization)))});
  }
  hot_links_->show(grid);
  table_->fit_columns();
  table_card_->setVisible(!listed_.empty());
}

void FabricView::offer_to_cut(const FabricLoads::Link& link, QPoint at) {
  if (pools_->currentIndex() > 0 || link.cables.empty()) return;
  const Wiring& wiring = fabric_->wiring;
  const Wiring::Cable& cable = wiring.cables[link.cables.front()];
  const QString one = wiring.devices[cable.lower].name;
  const QString other = wiring.devices[cable.upper].name;
  core::Node ends{.kind = core::Node::Kind::list};
  ends.children = {core::Node::scalar(one.toStdString()), core::Node::scalar(other.toStdString())};
  core::Node fault = core::parse_value("{cables: 1}", {});
  fault.put("link", ends);

  auto* menu = new QMenu(this);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  const QString part = "a cable from " + one + " to " + other;
  menu->addAction("Fail " + QString(part).replace("&", "&&") + ", in a copy", this, [this, part, fault] {
    workspace().attempt([&] { add_failed_copy(workspace(), design(), part, "fabric.faults", fault); });
  });
  menu->popup(at);
}

std::string FabricView::csv() const {
  std::string csv =
      csv_row({"link", "tier", "utilization", "load_bytes_per_s", "capacity_bytes_per_s", "job", "traffic"});
  for (const FabricLoads::Load& load : period_->loads) {
    const FabricLoads::Link& link = fabric_->links[load.link];
    csv += csv_row({link.name, link.tier, exact(load.utilization), exact(load.rate), exact(link.capacity),
                    fabric_->jobs[load.job], fabric_->traffic[load.traffic]});
  }
  return csv;
}

}  // namespace racktwin::gui
