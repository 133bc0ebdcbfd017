#include "gui/data/models/text_table.hpp"

#include "core/arithmetic.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {
namespace {

QVariant cell_data(const Cell& cell, int role) {
  switch (role) {
    case Qt::DisplayRole:
      return cell.text;
    case Qt::ToolTipRole:
      return cell.tip ? cell.tip() : tooltip({cell.text});
    case Qt::TextAlignmentRole:
      return (Qt::AlignVCenter | (cell.is_number ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    case detail_role:
      return cell.detail;
    case tone_role:
      return static_cast<int>(cell.tone);
    case colour_role:
      return cell.colour >= 0 ? QVariant(cell.colour) : QVariant();
    case heading_role:
      return cell.is_heading;
    default:
      return {};
  }
}

}  // namespace

void TextTable::show(Grid grid) {
  beginResetModel();
  grid_ = std::move(grid);
  for (auto& row : grid_.rows) row.resize(grid_.header.size(), {.is_heading = row.front().is_heading});
  endResetModel();
}

int TextTable::rowCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : core::count_of(grid_.rows); }

int TextTable::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : core::count_of(grid_.header);
}

QVariant TextTable::data(const QModelIndex& index, int role) const {
  return index.isValid() ? cell_data(grid_.rows[index.row()][index.column()], role) : QVariant();
}

QVariant TextTable::headerData(int section, Qt::Orientation orientation, int role) const {
  return orientation == Qt::Horizontal && section >= 0 && section < core::count_of(grid_.header)
             ? cell_data(grid_.header[section], role)
             : QVariant();
}

}  // namespace racktwin::gui
