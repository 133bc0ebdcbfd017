#pragma once

#include <QLabel>
#include <QSlider>
#include <QTimer>
#include <QWidget>

#include "gui/data/designs/workspace.hpp"

namespace racktwin::gui {

/// Plays a run. All scrubbers move the workspace's one moment, and follow it.
class Scrubber : public QWidget {
 public:
  /// Its slider is called "`view` scrubber", and its label "`view` clock".
  Scrubber(Workspace& workspace, const QString& view);

  void set_clock(const QString& text) { clock_->setText(text); }

 private:
  QSlider* slider_ = new QSlider(Qt::Horizontal);
  QLabel* clock_;
  QTimer player_;
};

/// The seconds into a design's run that the workspace is at: its middle, until the user picks a moment.
[[nodiscard]] double seconds_into(const Workspace& workspace, const Shown& design);

}  // namespace racktwin::gui
