#pragma once

#include <QFrame>
#include <QLabel>

#include "gui/data/models/text_table.hpp"
#include "gui/widgets/table_view.hpp"

namespace racktwin::gui {

/// A titled table of worded figures, as tall as its rows.
class TableCard : public QFrame {
 public:
  TableCard(const QString& name, const QString& title, int most_rows = 40);

  /// The first row is the header. A column is right-aligned if no text in it starts with a letter. It hides without
  /// rows.
  void show_rows(const std::vector<std::vector<std::string>>& rows);
  [[nodiscard]] TableView& table() const { return *table_; }
  [[nodiscard]] const std::string& csv() const { return csv_; }

 private:
  TextTable* model_ = new TextTable(this);
  TableView* table_;
  int most_rows_;
  std::string csv_;
};

}  // namespace racktwin::gui
