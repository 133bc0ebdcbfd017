#pragma once

#include <QFileSystemWatcher>
#include <QObject>
#include <QString>
#include <QTemporaryDir>
#include <QTimer>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <vector>

#include "gui/data/designs/design.hpp"
#include "gui/data/designs/runner.hpp"

namespace racktwin::gui {

/// Something to tell the user, perhaps with a way to act on it.
struct Notice {
  enum class Kind { note, error };
  Kind kind = Kind::error;
  QString text;
  QString action;
  std::function<void()> act;
};

/// The open designs. It checks them as they change, runs them, and follows their files.
class Workspace : public QObject {
 public:
  Workspace();

  /// These throw where the file cannot be read. A new design becomes the selected one.
  int open_scenario(const QString& file);
  int open_result(const QString& folder);
  int add_text(const QString& text, const QString& origin);
  int duplicate(int id);
  void close(int id);
  void save(int id, const QString& file);

  void set_text(int id, const QString& text);
  void run(int id);
  /// Every design that has no result of its present text.
  void run_stale();
  void set_runs_on_edit(bool runs) { runs_on_edit_ = runs; }

  void select(int id);
  void set_baseline(int id);
  void set_compared(int id, bool is_compared);

  [[nodiscard]] const std::deque<Design>& designs() const { return designs_; }
  /// Null if it has been closed.
  [[nodiscard]] const Design* find(int id) const;
  [[nodiscard]] const Design* selected() const { return find(selected_); }
  [[nodiscard]] int baseline() const { return baseline_; }
  /// Those that have a result, with the baseline first.
  [[nodiscard]] std::vector<Shown> compared() const;
  /// The selected design, if it has a result.
  [[nodiscard]] std::vector<Shown> selection() const;
  /// The moment of a run that the views show, as a share of its length. There is none until the user picks one.
  [[nodiscard]] std::optional<double> moment() const { return moment_; }
  void move_to(double moment);

  [[nodiscard]] bool is_idle() const { return runner.is_idle() && !pause_.isActive() && !settling_.isActive(); }

  /// Runs `action`, and turns what it throws into a notice.
  bool attempt(const std::function<void()>& action);
  void complain(const QString& text) const { notified({Notice::Kind::error, text}); }

  Signal<> changed;
  Signal<> moved;
  Signal<const Notice&> notified;
  Runner runner;

 private:
  Design* change(int id);
  Design& add(Design design);
  void rename(Design& design, const QString& wanted);
  void take_free_colour(Design& design);
  void check_soon(int id);
  void check(int id);
  void finish_run(int id, const QString& text, const FileStamps& files, const std::shared_ptr<QTemporaryDir>& folder);
  void follow_own_file(Design& design);
  void follow_files();
  void watch_files();
  void settle();

  std::deque<Design> designs_;
  int last_id_ = 0;
  int selected_ = 0;
  int baseline_ = 0;
  std::optional<double> moment_;
  bool runs_on_edit_ = true;
  std::set<int> edited_;
  QTimer pause_;     // In the typing.
  QTimer settling_;  // An editor may save in several steps.
  QFileSystemWatcher watcher_;
};

}  // namespace racktwin::gui
