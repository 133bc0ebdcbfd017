#include "gui/views/hall_view.hpp"

#include <fmt/core.h>

#include <QHBoxLayout>
#include <QRegularExpression>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "gui/data/columns.hpp"
#include "gui/views/failure_menu.hpp"
#include "gui/widgets/axis.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

constexpr int table_pause_ms = 200;
constexpr std::size_t most_parts_listed = 60;
constexpr Range shown_degrees{20, 90};
enum HallColouring { shows_power, shows_temperature, shows_job, shows_fault };

/// Rows wind back and forth, so the ends of a run of racks do not say how many it has.
std::string racks_between(const std::vector<topology::Rack>& racks, const power::ChainPart& part) {
  if (part.end_rack == part.first_rack + 1) return racks[part.first_rack].name;
  return fmt::format("{}, from {}", core::grouped(part.end_rack - part.first_rack), racks[part.first_rack].name);
}

}  // namespace

HallView::HallView(Workspace& workspace)
    : PartView(workspace, "hall", read_hall),
      pools_(named_combo("hall pool")),
      colouring_(named_combo("hall colour", {"power", "temperature", "job", "fault"})),
      scrubber_(new Scrubber(workspace, "hall")),
      rack_title_(plain_label("", Tone::plain, 1, true)) {
  search_->setObjectName("find host");
  search_->setPlaceholderText("Find a host");
  search_->setFixedWidth(9 * fontMetrics().height());
  add_control("", search_);
  add_control("Pool", pools_);
  add_control("Colour by", colouring_);
  for (QComboBox* combo : {pools_, colouring_})
    connect(combo, &QComboBox::currentIndexChanged, this, [this] { present_again(); });
  connect(search_, &QLineEdit::textEdited, this, [this] { find_device(); });

  floor_->clicked.listen(this, [this](int rack) {
    rack_ = rack;
    show_elevation();
  });
  floor_->asked_for_menu.listen(this, [this](int rack, QPoint at) {
    offer({outage_of(qt(pool().floor->racks[rack].name), design(), time_s())}, at);
  });
  elevation_->asked_for_menu.listen(this, [this](int device, QPoint at) { offer(failures_of(device), at); });
  workspace.moved.listen(this, [this] { follow_moment(); });
  chain_pause_.setSingleShot(true);
  connect(&chain_pause_, &QTimer::timeout, this, [this] { show_chain(); });

  TableView& chain = chain_->table();
  chain.setContextMenuPolicy(Qt::CustomContextMenu);
  connect(&chain, &QWidget::customContextMenuRequested, this, [this, &chain](QPoint at) {
    if (const QModelIndex row = chain.indexAt(at); row.isValid())
      offer({outage_of(row.siblingAtColumn(0).data().toString(), design(), time_s())},
            chain.viewport()->mapToGlobal(at));
  });

  QFrame* plan = card_of({floor_, legend_, scrubber_});
  QFrame* rack = card_of({rack_title_, elevation_});
  legend_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  chain_->setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  floor_->setMinimumHeight(12 * fontMetrics().height());
  for (BoxMap* map : {floor_, elevation_}) map->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
  rack->setFixedWidth(13 * fontMetrics().height());
  auto* grid = new QGridLayout;
  grid->addWidget(plan, 0, 0);
  grid->addWidget(chain_, 1, 0);
  grid->addWidget(rack, 0, 1, 2, 1);
  grid->setRowStretch(0, 1);
  body()->addLayout(grid, 1);
}

/// The table is slower to fill than the floor, and follows a few times a second.
void HallView::follow_moment() {
  if (!isVisible() || !has_content()) return present_again();
  show_moment();
  if (!chain_pause_.isActive()) chain_pause_.start(table_pause_ms);
}

QString HallView::present() {
  QStringList names;
  for (const Pool& each : design().result->pools()) names.push_back(each.name);
  offer_choices(pools_, names);
  rack_ = std::min(rack_, core::count_of(pool().idle) - 1);
  show_moment();
  show_chain();
  show_legend();
  return counted(std::ssize(pool().idle), "rack") +
         QString(" on %1 m². ").arg(qt(core::grouped(std::llround(pool().floor->area.value())))) +
         "Right-click a rack, a node, a switch or a feed to fail it in a copy.";
}

void HallView::show_moment() {
  moment_ = moment_of(*part(), std::max(0, pools_->currentIndex()), time_s());
  Watts all;
  for (const HallMoment::Rack& rack : moment_.racks) all += rack.power;
  scrubber_->set_clock(qt(core::spoken(all)) + " at " + spoken_time(time_s()));
  show_floor();
  show_elevation();
}

QColor HallView::colour_of(double power_share, double gpu_c, int job, bool is_down) const {
  switch (colouring_->currentIndex()) {
    case shows_power:
      return theme().heat(power_share);
    case shows_temperature:
      return std::isnan(gpu_c) ? theme().border : theme().heat((gpu_c - shown_degrees.low) / shown_degrees.span());
    case shows_job:
      return job < 0 ? theme().border : theme().part(job % 5);
    default:
      return is_down ? theme().bad : theme().border;
  }
}

void HallView::show_legend() {
  std::vector<Legend::Entry> entries;
  const int colouring = colouring_->currentIndex();
  for (double share = 0; share <= 1 && colouring <= shows_temperature; share += 0.25) {
    entries.push_back({colouring == shows_power ? qt(core::spoken(share * std::ranges::max(pool().design)))
                                                : spoken("gpu_c", shown_degrees.low + share * shown_degrees.span()),
                       theme().heat(share)});
  }
  if (colouring == shows_job) entries = {{"a job; hover for its name", theme().part(0)}, {"none", theme().border}};
  if (colouring == shows_fault) entries = {{"a node is down", theme().bad}, {"sound", theme().border}};
  legend_->set_entries(entries);
}

void HallView::show_floor() {
  const Watts densest = std::ranges::max(pool().design);
  std::vector<BoxMap::Box> boxes;
  QRectF plan;
  for (int index = 0; const topology::Rack& rack : pool().floor->racks) {
    const HallMoment::Rack& now = moment_.racks[index];
    const QRectF place(rack.x.value(), rack.y.value(), pool().rack.width.value(), pool().rack.depth.value());
    boxes.push_back({place, colour_of(now.power / densest, now.gpu_c, now.job, now.down > 0), qt(rack.name), index++});
    plan |= place;
  }
  floor_->set_boxes(std::move(boxes), plan, [this](int rack) { return rack_tip(rack); });
}

void HallView::show_elevation() {
  const topology::Rack& rack = pool().floor->racks[rack_];
  const HallMoment::Rack& now = moment_.racks[rack_];
  const double fullest = pool().design[rack_] / std::ranges::max(pool().design);
  const double idle = pool().idle[rack_] / std::ranges::max(pool().design);
  int top = pool().rack.units;
  std::vector<BoxMap::Box> boxes;
  for (const int index : pool().devices[rack_]) {
    const topology::Device& device = pool().floor->equipment.devices[index];
    const int units = std::max(1, device.units);
    // A maker's own cabinet gives its nodes no positions.
    const int lowest = device.units > 0 ? device.position : core::count_of(boxes) + 1;
    const HallMoment::Node node = index < pool().nodes ? moment_.nodes[index] : HallMoment::Node{};
    const QColor colour = index < pool().nodes ? colour_of(std::lerp(idle, fullest, node.busy),
                                                           node.busy > 0 ? now.gpu_c : absent, node.job, node.is_down)
                                               : theme().muted;
    boxes.push_back({QRectF(0, 1 - lowest - units, 1, units), colour, qt(device.name), index});
    top = std::max(top, lowest + units - 1);
  }
  elevation_->set_boxes(std::move(boxes), QRectF(0, -top, 1, top), [this](int device) { return device_tip(device); });
  floor_->set_selected(rack_);
  rack_title_->setText(qt(rack.name + ", " + core::spoken(now.power)));
}

void HallView::show_chain() {
  std::vector<core::Names> rows{{"part", "racks", "capacity", "design load", "its racks now"}};
  const auto& racks = pool().floor->racks;
  std::vector<power::ChainPart> parts = pool().chain;
  // Of a large site, those around the chosen rack.
  if (parts.size() > most_parts_listed)
    std::erase_if(parts,
                  [&](const power::ChainPart& part) { return rack_ < part.first_rack || rack_ >= part.end_rack; });
  for (const power::ChainPart& part : parts) {
    Watts now;
    for (int rack = part.first_rack; rack < part.end_rack; ++rack) now += moment_.racks[rack].power;
    const bool is_reserve = part.end_rack <= part.first_rack;
    rows.push_back({part.name, is_reserve ? "in reserve" : racks_between(racks, part), core::spoken(part.capacity),
                    core::percent(part.design / part.capacity), is_reserve ? "" : core::spoken(now)});
  }
  chain_->show_rows(rows);
}

QString HallView::rack_tip(int rack) const {
  const topology::Rack& own = pool().floor->racks[rack];
  const HallMoment::Rack& now = moment_.racks[rack];
  return tooltip({qt(own.name + ", " + core::name_of(own.kind)),
                  qt(core::spoken(now.power) + " of " + core::spoken(pool().design[rack])),
                  own.nodes > 0 ? counted(own.nodes, "node") + ", GPUs at " + spoken("gpu_c", now.gpu_c) : "",
                  now.job >= 0 ? "Runs " + cell_text(part()->operations.jobs[now.job].name) : "",
                  now.down > 0 ? counted(now.down, "node") + " down" : ""});
}

QString HallView::device_tip(int device) const {
  const topology::Device& own = pool().floor->equipment.devices[device];
  const int job = device < pool().nodes ? moment_.nodes[device].job : -1;
  return tooltip({qt(own.name + ", " + core::name_of(own.kind)),
                  job >= 0 ? "Runs " + cell_text(part()->operations.jobs[job].name) : ""});
}

void HallView::find_device() {
  const auto& devices = pool().floor->equipment.devices;
  const QString wanted = search_->text().trimmed();
  const auto found = std::ranges::find_if(devices, [&](const topology::Device& device) {
    return !wanted.isEmpty() && qt(device.name).contains(wanted, Qt::CaseInsensitive);
  });
  elevation_->set_selected(found == devices.end() ? -1 : static_cast<int>(found - devices.begin()));
  if (found == devices.end()) return;
  rack_ = found->rack;
  show_elevation();
  show_chain();
}

std::vector<FailedPart> HallView::failures_of(int device) const {
  const topology::Device& own = pool().floor->equipment.devices[device];
  std::vector<FailedPart> parts;
  if (device < pool().nodes) parts.push_back(outage_of(qt(own.name), design(), time_s()));
  // The copies of a split fabric's switch are one switch of its wiring.
  if (own.kind == topology::DeviceKind::network_switch && own.network == 0)
    parts.push_back(dead_switch(qt(own.name).remove(QRegularExpression("-plane-\\d+$"))));
  parts.push_back(outage_of(qt(pool().floor->racks[own.rack].name), design(), time_s()));
  return parts;
}

void HallView::offer(const std::vector<FailedPart>& parts, QPoint at) {
  offer_failures(parts, workspace(), design(), pools_->currentIndex(), this, at);
}

std::string HallView::csv() const {
  std::string csv = csv_row({"rack", "time_s", "power_kw", "gpu_c", "nodes_down"});
  for (std::size_t rack = 0; const HallMoment::Rack& now : moment_.racks)
    csv += csv_row({qt(pool().floor->racks[rack++].name), exact(time_s()), exact(now.power / kilowatt),
                    exact(now.gpu_c), exact(now.down)});
  return csv;
}

}  // namespace racktwin::gui
