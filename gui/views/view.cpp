#include "gui/views/view.hpp"

#include <QAction>
#include <QBuffer>
#include <QFrame>
#include <QLayoutItem>
#include <QPainter>
#include <QPushButton>
#include <QScrollArea>
#include <QSvgGenerator>
#include <memory>
#include <utility>
#include <vector>

#include "gui/widgets/icons.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {

View::View(Workspace& workspace, const QString& name)
    : workspace_(workspace),
      body_(new QVBoxLayout(page_)),
      title_(plain_label("", Tone::plain, 1.3, true)),
      subtitle_(plain_label("", Tone::muted)),
      stale_(plain_label("", Tone::warning)),
      message_title_(plain_label("", Tone::plain, 1.3, true)),
      message_text_(plain_label("", Tone::muted)) {
  setObjectName(name);
  auto* words = new QVBoxLayout;
  words->setSpacing(3);
  for (const auto& [label, label_name] : {std::pair{title_, "title"}, {subtitle_, "subtitle"}, {stale_, "stale"}}) {
    label->setObjectName(label_name);
    label->setWordWrap(true);
    label->setMinimumWidth(160);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    words->addWidget(label);
  }
  (new QHBoxLayout(controls_))->setContentsMargins(0, 0, 0, 0);
  auto* heading = new QHBoxLayout;
  heading->addLayout(words, 1);
  heading->addWidget(controls_, 0, Qt::AlignTop);
  body_->setContentsMargins(14, 12, 14, 12);
  body_->setSpacing(10);
  body_->addLayout(heading);
  auto* scroll = new QScrollArea;
  scroll->setFrameShape(QFrame::NoFrame);
  scroll->setWidgetResizable(true);
  scroll->setWidget(page_);
  addWidget(make_message_page());
  addWidget(scroll);
  workspace.changed.listen(this, [this] { request_refresh(); });
  theme_changed().listen(this, [this] { present_again(); });
}

QWidget* View::make_message_page() {
  auto* page = new QWidget;
  auto* column = new QVBoxLayout(page);
  column->setSpacing(10);
  column->addStretch(2);
  message_title_->setObjectName("message title");
  message_text_->setObjectName("message");
  message_text_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  for (QLabel* label : {message_icon_, message_title_, message_text_}) {
    label->setAlignment(Qt::AlignCenter);
    label->setWordWrap(true);
    label->setMinimumWidth(160);
    auto* centred = new QHBoxLayout;
    centred->addStretch(1);
    centred->addWidget(label, 3);
    centred->addStretch(1);
    column->addLayout(centred);
  }
  buttons_->setAlignment(Qt::AlignCenter);
  column->addLayout(buttons_);
  column->addStretch(3);
  return page;
}

void View::showEvent(QShowEvent* /*event*/) { request_refresh(); }

void View::request_refresh() {
  if (!isVisible()) return;
  if (is_restyled_) message_icon_->setPixmap(icon_of("chart").pixmap(48));
  try {
    refresh(std::exchange(is_restyled_, false));
  } catch (const std::exception& error) {
    is_restyled_ = true;  // So that nothing half-made is kept.
    show_message("This result cannot be shown",
                 QString("Its files are not as racktwin writes them; run the scenario again.\n") + error.what());
  }
}

void View::present_again() {
  is_restyled_ = true;
  request_refresh();
}

void View::show_message(const QString& title, const QString& text, const QStringList& actions) {
  message_title_->setText(title);
  message_text_->setText(text);
  setCurrentIndex(0);
  if (std::exchange(actions_, actions) == actions) return;
  while (const std::unique_ptr<QLayoutItem> item{buttons_->takeAt(0)}) {
    item->widget()->hide();
    item->widget()->deleteLater();
  }
  for (const QString& name : actions) {
    auto* action = window()->findChild<QAction*>(name);
    auto* button = new QPushButton(action->text());
    connect(button, &QPushButton::clicked, action, &QAction::trigger);
    button->setEnabled(action->isEnabled());
    connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    buttons_->addWidget(button);
  }
}

void View::show_absence(const Design* design) {
  if (design == nullptr) {
    show_message("Open a design to begin",
                 "Drop a scenario, a result folder or a sweep on this window, or start from the examples.",
                 {"new", "open", "open folder", "examples"});
  } else if (design->run != 0 || design->is_being_read) {
    show_message("Working on " + design->name + "…", "You can carry on; the result appears here.", {"cancel"});
  } else {
    show_message(design->name + " has no result", design->failure.isEmpty() ? "Run it to see one." : design->failure,
                 {"edit", "run"});
  }
}

void View::show_page(const QString& title, const QString& subtitle, const std::vector<Shown>& designs) {
  QStringList stale;
  for (const Shown& design : designs) {
    if (design.is_stale) stale.push_back(design.name);
  }
  title_->setText(title);
  subtitle_->setText(subtitle);
  subtitle_->setVisible(!subtitle.isEmpty());
  stale_->setText("Stale: " + stale.join(", ") + " changed after this result was made.");
  stale_->setVisible(!stale.isEmpty());
  setCurrentIndex(1);
}

void View::add_control(const QString& label, QWidget* control) {
  auto* pair = new QWidget;
  auto* row = new QHBoxLayout(pair);
  row->setContentsMargins(6, 0, 0, 0);
  if (!label.isEmpty()) row->addWidget(plain_label(label, Tone::muted));
  row->addWidget(control);
  controls_->layout()->addWidget(pair);
}

void View::offer_choices(QComboBox* control, const QStringList& choices) {
  set_choices(control, choices);
  set_control_visible(control, choices.size() > 1);
}

void View::render_page(QPaintDevice& device) {
  QPainter painter(&device);
  painter.fillRect(page_->rect(), theme().window);
  page_->render(&painter);
  painter.fillRect(controls_->geometry(), theme().window);
}

QImage View::as_image() {
  constexpr int sharpness = 2;
  QImage image(page_->size() * sharpness, QImage::Format_RGB32);
  image.setDevicePixelRatio(sharpness);
  render_page(image);
  return image;
}

QByteArray View::as_svg() {
  QBuffer buffer;
  QSvgGenerator generator;
  generator.setOutputDevice(&buffer);
  generator.setResolution(logicalDpiX());
  generator.setSize(page_->size());
  generator.setViewBox(page_->rect());
  generator.setTitle("racktwin " + objectName());
  generator.setDescription("");
  render_page(generator);
  return buffer.data();
}

}  // namespace racktwin::gui
