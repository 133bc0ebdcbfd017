#pragma once

#include <QBoxLayout>
#include <QCheckBox>
#include <QFrame>
#include <QGridLayout>
#include <QLabel>
#include <QResizeEvent>
#include <QString>
#include <string>
#include <vector>

#include "gui/data/models/text_table.hpp"
#include "gui/views/view.hpp"
#include "gui/widgets/legend.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/table_view.hpp"

namespace racktwin::gui {

class Bars;

/// The ticked designs against the baseline.
class CompareView : public View {
 public:
  explicit CompareView(Workspace& workspace);

  [[nodiscard]] std::string csv() const override;

 protected:
  void refresh(bool is_restyled) override;
  void resizeEvent(QResizeEvent* event) override;

 private:
  struct Chart {
    QString title;
    QLabel* label = nullptr;
    Legend* legend = nullptr;
    Bars* bars = nullptr;
    QFrame* card = nullptr;
  };

  Chart make_chart(const QString& name, const QString& title, Qt::Orientation orientation);
  void show_stacks(const Chart& chart) const;
  void show_memory() const;
  void show_warnings() const;
  void arrange();

  std::vector<Shown> designs_;
  plan::Comparison comparison_;
  QCheckBox* differences_only_ = new QCheckBox("Only inputs that differ");
  TextTable* figures_ = new TextTable;
  TableView* table_;
  QFrame* table_card_;
  RemarksCard* warnings_ = new RemarksCard("warnings", "Warnings");
  std::vector<Chart> stacks_;
  Chart memory_;
  QBoxLayout* columns_ = new QBoxLayout(QBoxLayout::LeftToRight);
  QVBoxLayout* left_ = new QVBoxLayout;
  QVBoxLayout* right_ = new QVBoxLayout;
  QGridLayout* charts_ = new QGridLayout;
};

}  // namespace racktwin::gui
