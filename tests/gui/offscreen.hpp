#pragma once

#include <QObject>
#include <QPointF>
#include <QSettings>
#include <QString>
#include <QStringList>
#include <QTemporaryDir>
#include <QWidget>
#include <functional>
#include <memory>

#include "gui/window/main_window.hpp"

namespace racktwin::gui {

/// The real window on Qt's offscreen platform, with settings of its own. The tests and the benchmark share it.
class Offscreen {
 public:
  /// Two with the same `settings_file` are two sessions of one user.
  explicit Offscreen(const QString& settings_file = "");

  /// Turns the event loop until `is_done`. It throws after two minutes.
  static void wait_until(const std::function<bool()>& is_done);
  /// Until nothing runs, loads or waits.
  void settle();
  void open(const QStringList& paths, const QString& view = "");

  /// The visible one of that name, if several views have one. It throws if there is none.
  template <class T>
  [[nodiscard]] T& the(const QString& name) const {
    T* found = nullptr;
    for (QObject* child : window->findChildren<QObject*>(name)) {
      const auto* widget = qobject_cast<QWidget*>(child);
      if (dynamic_cast<T*>(child) != nullptr && (found == nullptr || (widget != nullptr && widget->isVisible())))
        found = dynamic_cast<T*>(child);
    }
    if (found == nullptr) throw std::runtime_error("the window has nothing named " + name.toStdString());
    return *found;
  }

  static void turn_wheel(QWidget& widget, QPointF at, int notches);

 private:
  QTemporaryDir scratch_;
  std::unique_ptr<QSettings> settings_;

 public:
  std::unique_ptr<MainWindow> window;
};

}  // namespace racktwin::gui
