#pragma once

#include <QString>
#include <QStringList>
#include <vector>

namespace racktwin::gui {

/// The results.csv of a sweep or a plan.
struct Sweep {
  struct Column {
    QString key;
    bool is_input = false;
    std::vector<double> values;  // By row; absent where there is none. For text, its position among the labels.
    QStringList labels;          // Empty for a column of numbers.

    [[nodiscard]] QString text(int row) const;
  };

  QString file;
  QString verdict;  // Of a plan, like its reasons.
  QStringList reasons;
  int rows = 0;
  std::vector<Column> columns;
  int status = 0;   // Its column.
  int reason = -1;  // Likewise, if there is one.

  /// The column with this key, or -1.
  [[nodiscard]] int find(const QString& key) const;
  [[nodiscard]] bool is_ok(int row) const { return columns[status].text(row) == u"ok"; }
  /// Its label, or the last part of its key where no other input shares that.
  [[nodiscard]] QString title_of(const Column& column) const;
  /// "nodes=64, oversubscription=2".
  [[nodiscard]] QString describe(int row) const;
};

/// A plan of growth has only its verdict, and no rows.
[[nodiscard]] Sweep read_sweep(const QString& file);

/// The rows that meet every comma-separated term: a comparison such as `mfu > 40%`, or words that the row's inputs,
/// status or reason must hold. Throws ValueError for a term that names no column.
[[nodiscard]] std::vector<int> rows_matching(const Sweep& sweep, const QString& filter);

struct Objective {
  int column = 0;
  bool is_higher_better = false;
};

/// The feasible ones of `rows` that no other beats, in the order of the first objective.
[[nodiscard]] std::vector<int> front_of(const Sweep& sweep, const std::vector<int>& rows, Objective x, Objective y);

}  // namespace racktwin::gui
