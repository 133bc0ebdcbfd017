#pragma once

#include <QComboBox>

#include "gui/data/designs/studies.hpp"
#include "gui/views/view.hpp"
#include "gui/widgets/bars.hpp"
#include "gui/widgets/table_card.hpp"

namespace racktwin::gui {

/// The open purchase's cash flow, alternatives, sensitivities and bill; or else what the selected design costs.
class MoneyView : public View {
 public:
  MoneyView(Workspace& workspace, Studies& studies);
  [[nodiscard]] std::string csv() const override;

 protected:
  void refresh(bool is_restyled) override;

 private:
  using Amounts = std::vector<std::pair<QString, double>>;

  void show_purchase(const Sweep& study);
  void show_design(const Shown& design);
  void show_amounts(int chart, const QString& title, const Amounts& amounts);

  Studies& studies_;
  QComboBox* subject_;
  bool wants_design_ = false;
  std::vector<std::pair<QLabel*, Bars*>> charts_;
  TableCard* cash_ = new TableCard("cash flow", "Cash flow");
  TableCard* rivals_ = new TableCard("runners-up", "The runners-up");
  TableCard* doubts_ = new TableCard("sensitivities", "What could change the answer");
  TableCard* bill_ = new TableCard("bill", "The bill");
};

}  // namespace racktwin::gui
