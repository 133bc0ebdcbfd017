#pragma once

#include <QComboBox>
#include <QString>
#include <string>
#include <utility>
#include <vector>

#include "gui/data/models/text_table.hpp"
#include "gui/views/fabric_map.hpp"
#include "gui/views/result_parts.hpp"
#include "gui/widgets/table_view.hpp"

namespace racktwin::gui {

/// The selected design's fabric, and its hottest links.
class FabricView : public PartView<FabricLoads> {
 public:
  explicit FabricView(Workspace& workspace);

  [[nodiscard]] std::string csv() const override;

 protected:
  [[nodiscard]] std::pair<QString, QString> excuse(const Result& result, const FabricLoads* part) const override;
  QString present() override;

 private:
  [[nodiscard]] const FabricLoads::Period& period() const;

  QComboBox* periods_;
  QComboBox* scale_;
  FabricMap* map_ = new FabricMap;
  TextTable* hot_links_ = new TextTable;
  TableView* table_;
  std::vector<int> listed_;  // Loads, by row.
};

}  // namespace racktwin::gui
