#include "gui/widgets/table_card.hpp"

#include <QVBoxLayout>
#include <algorithm>

#include "core/tables/table.hpp"
#include "gui/data/wording.hpp"
#include "gui/widgets/pieces.hpp"

namespace racktwin::gui {
namespace {

constexpr int longest_number = 24;  // A range with its units.

}  // namespace

TableCard::TableCard(const QString& name, const QString& title, int most_rows)
    : table_(new TableView(name, model_)), most_rows_(most_rows) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->addWidget(card_of({plain_label(title, Tone::plain, 1, true), table_}));
  column->addStretch();
}

void TableCard::show_rows(const std::vector<std::vector<std::string>>& rows) {
  setVisible(rows.size() > 1);
  csv_.clear();
  if (rows.size() < 2) return;

  std::vector<bool> is_number(rows.front().size());
  for (std::size_t column = 1; column < is_number.size(); ++column)
    is_number[column] = std::none_of(rows.begin() + 1, rows.end(), [&](const auto& row) {
      const QString text = qt(row[column]);
      return !text.isEmpty() && (text[0].isLetter() || text.size() > longest_number);
    });

  Grid grid;
  for (const auto& row : rows) {
    std::vector<Cell>& cells = &row == rows.data() ? grid.header : grid.rows.emplace_back();
    for (const std::string& text : row)
      cells.push_back(
          {.text = qt(text), .tip = [text] { return tooltip({qt(text)}); }, .is_number = is_number[cells.size()]});
    csv_ += core::csv_line(row);
  }
  for (Cell& cell : grid.header) cell.text = cell.text.left(1).toUpper() + cell.text.mid(1);
  model_->show(std::move(grid));
  const int most_height = 3 * (most_rows_ + 1) * fontMetrics().height() / 2;
  table_->setVerticalScrollBarPolicy(table_->whole_height() > most_height ? Qt::ScrollBarAlwaysOn
                                                                          : Qt::ScrollBarAlwaysOff);
  table_->setFixedHeight(std::min(table_->whole_height(), most_height));
  table_->fit_columns();
}

}  // namespace racktwin::gui
