#include "offscreen.hpp"

#include <QApplication>
#include <QDeadlineTimer>
#include <QLoggingCategory>
#include <QThread>
#include <QWheelEvent>
#include <clocale>
#include <functional>
#include <memory>
#include <string>

#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

Offscreen::Offscreen(const QString& settings_file) {
  if (QApplication::instance() == nullptr) {
    static int count = 1;
    static std::string name = "racktwin-gui";
    static char* arguments = name.data();
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QLoggingCategory::setFilterRules("default.warning=false");
    new QApplication(count, &arguments);  // Qt cannot be shut down among the static destructors, so it stays.
    std::setlocale(LC_NUMERIC, "C");
  }
  apply_theme(false);
  settings_ = std::make_unique<QSettings>(settings_file.isEmpty() ? scratch_.filePath("settings") : settings_file,
                                          QSettings::IniFormat);
  window = std::make_unique<MainWindow>(*settings_);
  window->show();
  window->activateWindow();
  settle();
}

void Offscreen::wait_until(const std::function<bool()>& is_done) {
  for (const QDeadlineTimer deadline(120'000); !is_done(); QThread::usleep(500)) {
    if (deadline.hasExpired()) throw std::runtime_error("the window never got there");
    QApplication::processEvents();
    QApplication::sendPostedEvents(nullptr, QEvent::DeferredDelete);
  }
}

void Offscreen::settle() {
  int quiet_turns = 0;
  wait_until([&] { return (quiet_turns = window->workspace().is_idle() ? quiet_turns + 1 : 0) > 4; });
}

void Offscreen::open(const QStringList& paths, const QString& view) {
  window->open(paths);
  if (!view.isEmpty()) window->show_view(view);
  settle();
}

void Offscreen::turn_wheel(QWidget& widget, QPointF at, int notches) {
  QWheelEvent event(at, widget.mapToGlobal(at), {}, {0, 120 * notches}, Qt::NoButton, Qt::NoModifier, Qt::NoScrollPhase,
                    false);
  QApplication::sendEvent(&widget, &event);
}

}  // namespace racktwin::gui
