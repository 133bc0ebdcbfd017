#pragma once

#include <QComboBox>
#include <QFrame>
#include <QString>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "gui/data/models/text_table.hpp"
#include "gui/views/fabric_map.hpp"
#include "gui/views/result_parts.hpp"
#include "gui/widgets/table_view.hpp"

namespace racktwin::gui {

/// The selected design's fabric, one pool at a time, and its hottest links.
class FabricView : public PartView<std::vector<FabricLoads>> {
 public:
  explicit FabricView(Workspace& workspace);

  [[nodiscard]] std::string csv() const override;

 protected:
  [[nodiscard]] std::pair<QString, QString> excuse(const Result& result,
                                                   const std::vector<FabricLoads>* part) const override;
  QString present() override;

 private:
  void list_links();
  void offer_to_cut(const FabricLoads::Link& link, QPoint at);

  std::shared_ptr<const FabricLoads> fabric_;  // Of the pool that is shown.
  const FabricLoads::Period* period_ = nullptr;
  QComboBox* pools_;
  QComboBox* periods_;
  QComboBox* scale_;
  FabricMap* map_ = new FabricMap;
  TextTable* hot_links_ = new TextTable;
  TableView* table_;
  QFrame* table_card_;
  std::vector<int> listed_;  // Loads, by row.
};

}  // namespace racktwin::gui
