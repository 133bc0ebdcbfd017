#include "gui/data/designs/workspace.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <utility>
#include <vector>

#include "gui/data/scenarios/yaml_edit.hpp"

namespace racktwin::gui {
namespace {

constexpr double last_moment = 0.999;  // At the very end nothing runs any more.

Shown shown(const Design& design) { return {design.id, design.name, design.colour, design.result, design.is_stale()}; }

}  // namespace

Workspace::Workspace() {
  for (QTimer* timer : {&pause_, &settling_}) timer->setSingleShot(true);
  pause_.setInterval(300);
  settling_.setInterval(100);
  connect(&pause_, &QTimer::timeout, this, [this] {
    for (const int id : std::exchange(edited_, {})) check(id);
  });
  connect(&settling_, &QTimer::timeout, this, [this] { follow_files(); });
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this] { settling_.start(); });
  connect(&watcher_, &QFileSystemWatcher::directoryChanged, this, [this] { settling_.start(); });
}

const Design* Workspace::find(int id) const {
  const auto found = std::ranges::find(designs_, id, &Design::id);
  return found == designs_.end() ? nullptr : &*found;
}

Design* Workspace::change(int id) { return const_cast<Design*>(find(id)); }

bool Workspace::attempt(const std::function<void()>& action) {
  try {
    action();
    return true;
  } catch (const std::exception& error) {
    complain(error.what());
    return false;
  }
}

void Workspace::rename(Design& design, const QString& wanted) {
  const auto is_taken = [&](const Design& other) { return other.id != design.id && other.name == design.name; };
  design.name = wanted;
  for (int number = 2; std::ranges::any_of(designs_, is_taken); ++number)
    design.name = wanted + QString(" (%1)").arg(number);
}

void Workspace::take_free_colour(Design& design) {
  std::array<int, most_compared> uses{};
  for (const Design& other : designs_) {
    if (other.id != design.id) uses.at(other.colour) += other.is_compared ? 1000 : 1;
  }
  if (design.colour < 0 || uses.at(design.colour) >= 1000)
    design.colour = static_cast<int>(std::ranges::min_element(uses) - uses.begin());
}

Design& Workspace::add(Design design) {
  design.id = selected_ = ++last_id_;
  design.colour = -1;
  design.is_compared = std::ranges::count(designs_, true, &Design::is_compared) < most_compared;
  if (design.saved_text.isEmpty()) design.saved_text = design.text;
  rename(design, design.own_name());
  take_free_colour(design);
  if (!design.is_compared)
    notified(
        {Notice::Kind::note, "Eight designs are being compared. Untick one to make room for " + design.name + "."});
  return designs_.emplace_back(std::move(design));
}

/// Restores what must always hold, and tells the listeners.
void Workspace::settle() {
  if (find(baseline_) == nullptr || !find(baseline_)->is_compared) {
    const auto first = std::ranges::find(designs_, true, &Design::is_compared);
    baseline_ = first == designs_.end() ? 0 : first->id;
  }
  watch_files();
  changed();
}

int Workspace::add_text(const QString& text, const QString& origin) {
  const int id = add({.origin = origin, .text = text}).id;
  run(id);
  return id;
}

int Workspace::duplicate(int id) {
  const Design& source = *find(id);
  QString name = source.name + " copy";
  for (int number = 2; std::ranges::count(designs_, name, &Design::name) > 0; ++number)
    name = source.name + QString(" copy %1").arg(number);
  Design copy{.origin = source.origin, .text = with_text_at(source.text, "name", name), .has_crlf = source.has_crlf};
  // Changes that are in no file are as unsaved in the copy.
  if (source.is_modified()) copy.saved_text = source.saved_text;
  const int made = add(std::move(copy)).id;
  run(made);
  return made;
}

void Workspace::close(int id) {
  const auto found = std::ranges::find(designs_, id, &Design::id);
  if (found == designs_.end()) return;
  runner.cancel(found->run);
  const auto next = designs_.erase(found);
  if (selected_ == id) selected_ = next != designs_.end() ? next->id : designs_.empty() ? 0 : designs_.back().id;
  settle();
}

void Workspace::set_text(int id, const QString& text) {
  Design* design = change(id);
  if (design == nullptr || design->text == text) return;
  design->text = text;
  design->failure.clear();
  check_soon(id);
  changed();
}

void Workspace::select(int id) {
  if (std::exchange(selected_, id) != id) changed();
}

void Workspace::move_to(double moment) {
  moment_ = std::clamp(moment, 0.0, last_moment);
  moved();
}

void Workspace::set_baseline(int id) {
  set_compared(id, true);
  if (find(id)->is_compared) baseline_ = id;
  settle();
}

void Workspace::set_compared(int id, bool is_compared) {
  Design& design = *change(id);
  if (is_compared && !design.is_compared && std::ranges::count(designs_, true, &Design::is_compared) == most_compared)
    return notified({Notice::Kind::note, "Eight designs are being compared. Untick one first."});
  design.is_compared = is_compared;
  if (is_compared) take_free_colour(design);
  settle();
}

std::vector<Shown> Workspace::compared() const {
  std::vector<Shown> all;
  for (const Design& design : designs_) {
    if (design.is_compared && design.result)
      all.insert(design.id == baseline_ ? all.begin() : all.end(), shown(design));
  }
  return all;
}

std::vector<Shown> Workspace::selection() const {
  return selected() != nullptr && selected()->result ? std::vector{shown(*selected())} : std::vector<Shown>{};
}

}  // namespace racktwin::gui
