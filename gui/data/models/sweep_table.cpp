#include "gui/data/models/sweep_table.hpp"

#include <QStringList>
#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "gui/data/models/roles.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {

void SweepTable::show(std::shared_ptr<const Sweep> sweep, std::vector<int> rows, std::vector<int> columns,
                      const std::vector<int>& front) {
  beginResetModel();
  sweep_ = std::move(sweep);
  rows_ = std::move(rows);
  columns_ = std::move(columns);
  front_ = {front.begin(), front.end()};
  order_rows();
  endResetModel();
}

void SweepTable::set_colours(std::function<int(int)> colour_of) {
  colour_of_ = std::move(colour_of);
  if (!rows_.empty()) dataChanged(index(0, 0), index(core::count_of(rows_) - 1, 0));
}

QModelIndex SweepTable::index_of(int row) const {
  return index(static_cast<int>(std::ranges::find(rows_, row) - rows_.begin()), 0);
}

void SweepTable::order_rows() {
  const int found = sweep_ && !sort_key_.isEmpty() ? sweep_->find(sort_key_) : -1;
  const double sign = order_ == Qt::AscendingOrder ? 1 : -1;
  // Text keeps the order in which it was swept, so 800 W comes before 1 kW. Empty cells come last either way.
  std::ranges::sort(rows_, {}, [&](int row) {
    double value = found < 0 ? row : sweep_->columns[found].values[row];
    if (found == sweep_->status && sweep_->is_ok(row)) value = front_.contains(row) ? -2 : -1;
    return std::pair(std::isnan(value) ? HUGE_VAL : sign * value, row);
  });
}

void SweepTable::sort(int column, Qt::SortOrder order) {
  beginResetModel();
  sort_key_ = column > 0 && column <= core::count_of(columns_) ? sweep_->columns[columns_[column - 1]].key : QString();
  order_ = order;
  order_rows();
  endResetModel();
}

int SweepTable::rowCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : core::count_of(rows_); }

int SweepTable::columnCount(const QModelIndex& parent) const {
  return parent.isValid() || !sweep_ ? 0 : core::count_of(columns_) + 1;
}

QVariant SweepTable::data(const QModelIndex& index, int role) const {
  const int row = row_at(index);
  if (row < 0) return {};
  if (role == Qt::TextAlignmentRole) return headerData(index.column(), Qt::Horizontal, role);
  if (role == Qt::ToolTipRole)
    return tooltip({sweep_->describe(row), sweep_->reason >= 0 ? sweep_->columns[sweep_->reason].text(row) : ""});
  if (index.column() == 0) {
    if (role == colour_role && colour_of_ && colour_of_(row) >= 0) return colour_of_(row);
    return role == Qt::DisplayRole ? QVariant(QString::number(row + 1)) : QVariant();
  }
  const int column = columns_[index.column() - 1];
  const bool says_front = column == sweep_->status && front_.contains(row);
  if (role == Qt::DisplayRole) return says_front ? "on the front" : sweep_->columns[column].text(row);
  if (role != tone_role) return {};
  return static_cast<int>(says_front                 ? Tone::good
                          : sweep_->is_ok(row)       ? Tone::plain
                          : column == sweep_->status ? Tone::bad
                                                     : Tone::muted);
}

QVariant SweepTable::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal || section < 0 || section >= columnCount({})) return {};
  const Sweep::Column* column = section > 0 ? &sweep_->columns[columns_[section - 1]] : nullptr;
  const bool is_number =
      column != nullptr && !column->is_input && column->labels.isEmpty() && columns_[section - 1] != sweep_->reason;
  if (role == Qt::TextAlignmentRole) return (Qt::AlignVCenter | (is_number ? Qt::AlignRight : Qt::AlignLeft)).toInt();
  if (role == widest_role && column == nullptr) return QString("00%1").arg(sweep_->rows);
  if (role == widest_role && !column->labels.isEmpty()) return std::ranges::max(column->labels, {}, &QString::size);
  if (role == Qt::DisplayRole) return column != nullptr ? sweep_->title_of(*column) : "Row";
  return role == Qt::ToolTipRole && column != nullptr ? tooltip({column->key}) : QVariant();
}

std::string SweepTable::csv() const {
  QStringList header;
  for (const Sweep::Column& column : sweep_->columns) header.push_back(column.key);
  std::string csv = csv_row(header);
  for (const int row : rows_) {
    QStringList cells;
    for (const Sweep::Column& column : sweep_->columns)
      cells.push_back(column.labels.isEmpty() ? exact(column.values[row]) : column.text(row));
    csv += csv_row(cells);
  }
  return csv;
}

}  // namespace racktwin::gui
