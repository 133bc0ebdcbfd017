#pragma once

#include <QObject>
#include <QString>
#include <QStringList>
#include <QTemporaryDir>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <vector>

#include "gui/data/designs/calibration.hpp"
#include "gui/data/designs/workspace.hpp"
#include "gui/data/results/sweep.hpp"
#include "gui/data/scenarios/site_file.hpp"

namespace racktwin::gui {

/// A sweep or a plan to start from a design.
struct StudyRequest {
  bool is_plan = false;
  QStringList varied;  // KEY=VALUES.
  QString goals;       // The `plan:` block, as YAML.
  QString folder;

  [[nodiscard]] QString command() const { return is_plan ? "plan" : "sweep"; }
  [[nodiscard]] QStringList options() const;
  /// `design` with the goals in it.
  [[nodiscard]] Design applied_to(Design design) const;
};

/// The sweeps, the plans and the calibration that are open beside the designs.
class Studies : public QObject {
 public:
  enum class Opened { design, sweep, calibration, site_file };

  explicit Studies(Workspace& workspace) : workspace_(workspace) {}

  /// Whatever the path holds: a scenario, a result, a sweep, a profile or an nccl-tests log. Faults become notices.
  std::optional<Opened> open(const QString& given);

  /// From its table. It is shown once it has been read.
  void open_sweep(const QString& file);
  void start(const Design& design, const StudyRequest& request);
  /// Runs the sweep that is installed as an example, into a temporary folder.
  void start_example();
  /// Makes a row of the sweep, or a stage of growth, a design, or selects the one that it already is.
  void add_row(int row);
  /// Null unless the row has been added and is still as it was.
  [[nodiscard]] const Design* design_of(int row) const;

  void fit(const Design& design, const QStringList& measurements, const QString& profile);

  /// Sets the files beside the design. `meter` is as after `--meter`, or empty. With a `profile`, also fits one and
  /// offers it.
  void reconcile(const Design& design, const QStringList& files, const QString& meter = "",
                 const QString& profile = "");
  /// The design that was last reconciled, as it is now. It is a ValueError if that has been closed.
  [[nodiscard]] Design reconciled_design() const;
  /// Runs `racktwin layout` on the design's serving job.
  void find_frontier(const Design& design);

  /// What a command printed about one design's text.
  struct Answer {
    core::Json json;
    int design = 0;
    QString text;
    QStringList files;
    QString meter;
  };
  [[nodiscard]] const std::shared_ptr<const Answer>& reconciled() const { return reconciled_; }
  [[nodiscard]] const std::shared_ptr<const Answer>& frontier() const { return frontier_; }
  /// The one that is shown, or null.
  [[nodiscard]] const std::shared_ptr<const Sweep>& sweep() const { return sweep_; }
  [[nodiscard]] std::vector<std::shared_ptr<const Sweep>> sweeps() const;
  /// The tables of those that are open or being read, without the example's.
  [[nodiscard]] QStringList lasting_files() const;
  void choose(const std::shared_ptr<const Sweep>& sweep);
  void choose_next();
  void close_shown();
  void close_all();

  [[nodiscard]] const std::shared_ptr<const Calibration>& calibration() const { return calibration_; }

  Signal<> changed;
  Signal<const QString&> wants_view;

 private:
  struct OpenSweep {
    QString file;
    std::shared_ptr<const Sweep> sweep;  // Null while it is first read.
    std::map<int, int> added;            // Designs by row; 0 while it is being extracted.
  };

  /// Null once it has been closed, or read again.
  [[nodiscard]] OpenSweep* entry_of(const std::shared_ptr<const Sweep>& sweep);
  void forget(const QString& file);
  void open_log(const QString& file);
  void open_site_file(const QString& file, const SiteFile& kind);
  void use_site_file(const QString& file, const SiteFile& kind);
  void ask(const Design& design, const QString& command, const QStringList& options, const QString& title,
           const std::function<void(core::Json)>& answered);
  void offer_profile(int design, const QString& profile);
  void add_stage(int stage);
  void show(Calibration calibration);

  Workspace& workspace_;
  std::vector<OpenSweep> open_;
  std::shared_ptr<const Sweep> sweep_;
  QString wanted_sweep_;
  std::optional<QTemporaryDir> example_folder_;
  std::shared_ptr<const Calibration> calibration_;
  std::shared_ptr<const Answer> reconciled_;
  std::shared_ptr<const Answer> frontier_;
};

}  // namespace racktwin::gui
