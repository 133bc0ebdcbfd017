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
#include "gui/views/scrubber.hpp"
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
  bool read_clock();
  void choose_period();
  void follow_moment();
  void offer_to_cut(int cable, QPoint at);
  void offer_to_fail(int device, QPoint at);

  std::shared_ptr<const FabricLoads> fabric_;  // Of the pool that is shown.
  std::shared_ptr<const FabricLoads::Period> period_;
  std::vector<int> running_;  // At the scrubber.
  bool has_moved_ = false;    // The moment, since the period was chosen.
  Scrubber* scrubber_;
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
