#pragma once

#include <QString>
#include <QStringList>
#include <string>
#include <vector>

#include "gui/data/designs/design.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {

/// Measurements beside what the twin predicts for them.
struct Calibration {
  struct Point {
    double measured = 0;
    double predicted = 0;
    double before = absent;  // What the catalog alone predicted.
    QString label;
  };
  struct Group {
    QString name;
    QString figure;  // A key whose ending gives the points' unit.
    std::vector<Point> points;
    int count = 0;  // A profile keeps only some of many points.
    int held_out = 0;
    double error_before = absent;  // Medians.
    double error = absent;
    QStringList undetermined;
  };

  QString source;
  bool is_fitted = false;
  std::vector<Group> groups;
  QStringList warnings;  // Of the fit.
};

/// A profile that `racktwin calibrate fit` wrote.
[[nodiscard]] Calibration read_profile(const QString& file);

/// The output of `racktwin collective --log --json`.
[[nodiscard]] Calibration parse_log_comparison(const QString& log, const std::string& json);

/// Of a design with a result: the profile that it names, else the errors that the result recorded of its profile, else
/// the step times of its traces.
[[nodiscard]] Calibration calibration_of(const Design& design);

}  // namespace racktwin::gui
