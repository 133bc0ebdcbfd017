#pragma once

#include <QString>
#include <QStringList>
#include <memory>
#include <optional>
#include <vector>

#include "core/json.hpp"
#include "gui/data/results/growth.hpp"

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
  std::optional<Growth> growth;                // Such a plan has stages, and no rows.
  std::shared_ptr<const core::Json> purchase;  // The whole plan, if it is of one that has a winner.
  int rows = 0;
  std::vector<Column> columns;
  int status = 0;   // Its column.
  int reason = -1;  // Likewise, if there is one.

  /// Where racktwin wrote it. A table that was saved under another name has none, which is a ValueError.
  [[nodiscard]] QString own_folder() const;
  /// Its folder's name, or that of a table which was saved under another.
  [[nodiscard]] QString name() const;
  /// The column with this key, or -1.
  [[nodiscard]] int find(const QString& key) const;
  [[nodiscard]] bool is_ok(int row) const { return columns[status].text(row) == u"ok"; }
  /// Its label, or the last part of its key where no other input shares that.
  [[nodiscard]] QString title_of(const Column& column) const;
  /// "nodes=64, oversubscription=2".
  [[nodiscard]] QString describe(int row) const;
};

[[nodiscard]] Sweep read_sweep(const QString& file);

}  // namespace racktwin::gui
