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
#include "gui/views/failure_menu.hpp"
#include "gui/widgets/axis.hpp"
#include "gui/widgets/pieces.hpp"
#include "plan/batch/figures.hpp"

namespace racktwin::gui {
namespace {

constexpr int listed_of_a_tier = 100;
constexpr const char* at_the_scrubber = "at the scrubber";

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
  said << (is_loaded ? "Loads are means over a step." : "No job with a model sends anything over it.");
  if (pool.scenario->nearest("cluster.node.interconnect.kind").text == "torus")
    said << "This is the hosts' network; traffic inside a slice stays on the torus, which is not drawn.";
  return said.join(' ');
}

}  // namespace

FabricView::FabricView(Workspace& workspace)
    : PartView(workspace, "fabric", read_fabrics),
      scrubber_(new Scrubber(workspace, "fabric")),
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
      offer_to_cut(fabric_->links[period_->loads[listed_[row.row()]].link].cables.front(),
                   table_->viewport()->mapToGlobal(at));
  });
  map_->asked_about_cable.listen(this, [this](int cable, QPoint at) { offer_to_cut(cable, at); });
  map_->asked_about_device.listen(this, [this](int device, QPoint at) { offer_to_fail(device, at); });
  workspace.moved.listen(this, [this] { follow_moment(); });
  table_->setFixedHeight(12 * fontMetrics().height());
  body()->addWidget(card_of({map_, scrubber_}), 1);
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
  choose_period();

  const double hottest = period_->hottest();
  const double step = hottest > 0 ? plan::round_step(hottest / 10) : 1;
  map_->set_fabric(fabric_, period_, scale_->currentIndex() == 1 && hottest > 0 ? std::ceil(hottest / step) * step : 1);
  set_control_visible(scale_, hottest > 0);
  list_links();
  if (fabric_->wiring.cables.empty()) return "This pool's nodes are joined by no switches.";
  return fabric_sentences(result, pools[pools_->currentIndex()], fabric_->wiring, !fabric_->jobs.isEmpty());
}

/// Returns whether other jobs run now than before.
bool FabricView::read_clock() {
  const double time_s = seconds_into(workspace(), design());
  const std::vector<int> before = std::exchange(running_, fabric_->jobs_at(time_s));
  scrubber_->set_clock(counted(std::ssize(running_), "job") + " sending at " + spoken_time(time_s));
  return running_ != before;
}

/// The hottest, until the user picks another or a moment.
void FabricView::choose_period() {
  const bool has_several_jobs = design().result->at("jobs").size() > 1 && !fabric_->jobs.isEmpty();
  scrubber_->setVisible(has_several_jobs);
  read_clock();

  QStringList names;
  for (const auto& period : fabric_->periods) names.push_back(period.name);
  if (has_several_jobs) names.push_back(at_the_scrubber);
  offer_choices(periods_, names);
  if (std::exchange(has_moved_, false) && has_several_jobs) choose_quietly(periods_, periods_->count() - 1);

  const int chosen = periods_->currentIndex();
  period_ = chosen < core::count_of(fabric_->periods)
                ? std::shared_ptr<const FabricLoads::Period>(fabric_, &fabric_->periods[chosen])
                : std::make_shared<const FabricLoads::Period>(fabric_->period_of(running_));
}

void FabricView::follow_moment() {
  const bool follows_already =
      isVisible() && has_content() && periods_->currentIndex() == core::count_of(fabric_->periods);
  if (follows_already && !read_clock()) return;

  has_moved_ = true;
  present_again();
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

void FabricView::offer_to_cut(int cable, QPoint at) {
  const Wiring& wiring = fabric_->wiring;
  const FailedPart part =
      dead_cable(wiring.devices[wiring.cables[cable].lower].name, wiring.devices[wiring.cables[cable].upper].name);
  offer_failures({part}, workspace(), design(), pools_->currentIndex(), this, at);
}

void FabricView::offer_to_fail(int device, QPoint at) {
  const Wiring::Device& own = fabric_->wiring.devices[device];
  if (own.is_other_host) return;
  const FailedPart part =
      own.row > 0 ? dead_switch(own.name) : outage_of(own.name, design(), seconds_into(workspace(), design()));
  offer_failures({part}, workspace(), design(), pools_->currentIndex(), this, at);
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
