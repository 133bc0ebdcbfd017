#pragma once

#include <QListView>

#include "gui/data/models/design_list.hpp"

namespace racktwin::gui {

/// The open designs. The current one is the workspace's selected design.
class DesignListView : public QListView {
 public:
  explicit DesignListView(Workspace& workspace);

 protected:
  void paintEvent(QPaintEvent* event) override;

 private:
  DesignList* designs_;
};

}  // namespace racktwin::gui
