// The part of Studies that keeps the open sweeps and plans, and makes designs of their rows.
#include <QDir>
#include <algorithm>
#include <utility>

#include "gui/data/designs/studies.hpp"
#include "gui/data/scenarios/scenario_file.hpp"
#include "gui/data/scenarios/yaml_edit.hpp"

namespace racktwin::gui {
namespace {

/// Where the values would make a long name, the comparison lists them anyway.
QString name_of_row(const Sweep& sweep, int row) {
  constexpr int longest_name = 30;
  QString values = sweep.describe(row);
  if (values.size() <= longest_name && !values.isEmpty()) return values;
  return sweep.purchase ? values.section('=', 1) : QString("row %1").arg(row + 1);
}

}  // namespace

void Studies::open_sweep(const QString& file) {
  wanted_sweep_ = file;
  if (std::ranges::count(open_, file, &OpenSweep::file) == 0) open_.push_back({file});

  const auto arrived = [this, file](const std::shared_ptr<const Sweep>& sweep) {
    const auto entry = std::ranges::find(open_, file, &OpenSweep::file);
    if (entry == open_.end()) return;
    if (file == wanted_sweep_ || sweep_ == entry->sweep) sweep_ = sweep;
    *entry = {file, sweep};
    changed();
    if (file == wanted_sweep_ && sweep->purchase) wants_view("money");
  };
  const auto failed = [this, file](const QString& fault) {
    forget(file);
    workspace_.complain(fault);
  };
  workspace_.runner.load<Sweep>(
      this, [file] { return read_sweep(file); }, arrived, failed);
}

std::vector<std::shared_ptr<const Sweep>> Studies::sweeps() const {
  std::vector<std::shared_ptr<const Sweep>> all;
  for (const OpenSweep& entry : open_) {
    if (entry.sweep) all.push_back(entry.sweep);
  }
  return all;
}

QStringList Studies::lasting_files() const {
  QStringList files;
  for (const OpenSweep& entry : open_) {
    if (!example_folder_ || !entry.file.startsWith(example_folder_->path())) files.push_back(entry.file);
  }
  return files;
}

void Studies::choose(const std::shared_ptr<const Sweep>& sweep) {
  if (std::exchange(sweep_, sweep) != sweep) changed();
}

void Studies::choose_next() {
  const auto all = sweeps();
  if (!all.empty()) choose(all[(std::ranges::find(all, sweep_) - all.begin() + 1) % all.size()]);
}

void Studies::forget(const QString& file) {
  std::erase_if(open_, [&](const OpenSweep& entry) { return entry.file == file; });
  if (const auto left = sweeps(); std::ranges::count(left, sweep_) == 0) sweep_ = left.empty() ? nullptr : left.back();
  changed();
}

void Studies::close_shown() {
  if (const OpenSweep* entry = entry_of(sweep_)) forget(QString(entry->file));
}

void Studies::close_all() {
  open_.clear();
  sweep_.reset();
  calibration_.reset();
  reconciled_.reset();
  changed();
}

Studies::OpenSweep* Studies::entry_of(const std::shared_ptr<const Sweep>& sweep) {
  const auto entry = std::ranges::find(open_, sweep, &OpenSweep::sweep);
  return sweep && entry != open_.end() ? &*entry : nullptr;
}

const Design* Studies::design_of(int row) const {
  const auto& added = std::ranges::find(open_, sweep_, &OpenSweep::sweep)->added;
  const Design* design = added.contains(row) ? workspace_.find(added.at(row)) : nullptr;
  return design != nullptr && !design->is_modified() ? design : nullptr;
}

void Studies::add_row(int row) {
  if (const Design* design = design_of(row)) {
    workspace_.set_compared(design->id, true);
    return workspace_.select(design->id);
  }
  if (sweep_->growth) return add_stage(row);

  auto& added = entry_of(sweep_)->added;
  QString folder;
  if ((added.contains(row) && added[row] == 0) || !workspace_.attempt([&] { folder = sweep_->own_folder(); })) return;
  added[row] = 0;

  workspace_.runner.start(
      {{"extract", folder, QString::number(row + 1)}}, [this, row, sweep = sweep_](const Outcome& outcome) {
        if (entry_of(sweep) == nullptr) return;
        entry_of(sweep)->added.erase(row);
        if (!outcome.has_result()) return workspace_.complain(outcome.errors);
        workspace_.attempt([&] {
          const int design = workspace_.add_text(
              with_text_at(QString::fromUtf8(outcome.output), "name", name_of_row(*sweep, row)), "");
          entry_of(sweep)->added[row] = design;
        });
        changed();
      });
}

void Studies::add_stage(int stage) {
  workspace_.attempt([&] {
    const QString file = QDir(sweep_->own_folder()).filePath(sweep_->growth->scenarios[stage]);
    const int design = workspace_.add_text(read_scenario(file).text, file);
    entry_of(sweep_)->added[stage] = design;
  });
  changed();
}

}  // namespace racktwin::gui
