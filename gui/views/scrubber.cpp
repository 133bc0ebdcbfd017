#include "gui/views/scrubber.hpp"

#include <QHBoxLayout>
#include <QPushButton>
#include <cmath>

#include "gui/widgets/pieces.hpp"

namespace racktwin::gui {
namespace {

constexpr int moments_of_a_run = 1000;
constexpr int frame_ms = 33;
constexpr double usual_moment = 0.5;

}  // namespace

Scrubber::Scrubber(Workspace& workspace, const QString& view) : clock_(plain_label()) {
  slider_->setObjectName(view + " scrubber");
  slider_->setRange(0, moments_of_a_run - 1);
  const auto follow = [this, &workspace] {
    const QSignalBlocker quiet(slider_);
    slider_->setValue(static_cast<int>(std::lround(workspace.moment().value_or(usual_moment) * moments_of_a_run)));
  };
  follow();
  workspace.moved.listen(this, follow);
  connect(slider_, &QSlider::valueChanged, this,
          [&workspace](int value) { workspace.move_to(1.0 * value / moments_of_a_run); });

  auto* play = new QPushButton("Play");
  play->setCheckable(true);
  connect(play, &QPushButton::toggled, this, [this](bool plays) { plays ? player_.start(frame_ms) : player_.stop(); });
  connect(&player_, &QTimer::timeout, this, [this, play] {
    isVisible() ? slider_->setValue((slider_->value() + 2) % moments_of_a_run) : play->setChecked(false);
  });

  clock_->setObjectName(view + " clock");
  clock_->setFixedWidth(13 * fontMetrics().height());
  setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(0, 0, 0, 0);
  row->addWidget(play);
  row->addWidget(slider_, 1);
  row->addWidget(clock_);
}

double seconds_into(const Workspace& workspace, const Shown& design) {
  return workspace.moment().value_or(usual_moment) * design.result->figure("duration_s");
}

}  // namespace racktwin::gui
