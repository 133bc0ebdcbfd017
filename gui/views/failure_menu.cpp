#include "gui/views/failure_menu.hpp"

#include <QMenu>

namespace racktwin::gui {

void offer_failures(const std::vector<FailedPart>& parts, Workspace& workspace, const Shown& design, int pool,
                    QWidget* view, QPoint at) {
  auto* menu = new QMenu(view);
  menu->setAttribute(Qt::WA_DeleteOnClose);
  for (const FailedPart& part : parts) {
    const QString words = QString(part.name).replace("&", "&&") + part.how_long;
    menu->addAction("Fail " + words + ", in a copy", view, [&workspace, design, pool, part] {
      workspace.attempt([&] { add_failed_copy(workspace, design, pool, part); });
    });
  }
  menu->popup(at);
}

}  // namespace racktwin::gui
