#include "gui/window/notice_bar.hpp"

#include <QColor>
#include <QHBoxLayout>
#include <QLabel>
#include <QPaintEvent>
#include <QPainter>
#include <QPushButton>
#include <QString>
#include <QStringList>
#include <QToolButton>
#include <QVBoxLayout>
#include <algorithm>

#include "gui/data/wording.hpp"
#include "gui/widgets/icons.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

constexpr std::size_t most_banners = 3;
constexpr int most_notice_lines = 4;

class Banner : public QWidget {
 public:
  explicit Banner(Notice::Kind kind) : kind_(kind) {}

 protected:
  void paintEvent(QPaintEvent* /*event*/) override {
    const QColor colour = kind_ == Notice::Kind::error ? theme().bad : theme().accent;
    QPainter painter(this);
    painter.fillRect(rect(), faded(colour, 0.12));
    painter.fillRect(0, 0, 3, height(), colour);
  }

 private:
  Notice::Kind kind_;
};

}  // namespace

NoticeBar::NoticeBar(Workspace& workspace) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(0, 0, 0, 0);
  column->setSpacing(1);
  workspace.notified.listen(this, [this](const Notice& notice) { add(notice); });
}

void NoticeBar::add(const Notice& notice) {
  const QStringList lines = notice.text.split('\n');
  const QString shown =
      lines.mid(0, most_notice_lines).join('\n').left(800) +
      (lines.size() > most_notice_lines ? "\nand " + counted(lines.size() - most_notice_lines, "more line") : "");
  const auto repeated =
      std::ranges::find(banners_, shown, [](QWidget* banner) { return banner->findChild<QLabel*>()->text(); });
  if (repeated != banners_.end()) remove(*repeated);
  if (banners_.size() == most_banners) remove(banners_.front());
  QWidget* banner = banners_.emplace_back(new Banner(notice.kind));
  auto* row = new QHBoxLayout(banner);
  row->setContentsMargins(14, 5, 6, 5);
  QLabel* label = plain_label(shown);
  label->setObjectName("notice");
  label->setWordWrap(true);
  label->setMinimumWidth(160);
  label->setTextInteractionFlags(Qt::TextSelectableByMouse);
  if (shown != notice.text) label->setToolTip(tooltip(lines.mid(0, 40)));
  row->addWidget(label, 1);
  if (notice.act) {
    auto* button = new QPushButton(notice.action);
    button->setObjectName(notice.action);
    connect(button, &QPushButton::clicked, this, [this, banner, act = notice.act] {
      remove(banner);
      act();
    });
    row->addWidget(button);
  }
  auto* dismiss = new QToolButton;
  dismiss->setIcon(icon_of("close"));
  dismiss->setToolTip("Dismiss");
  theme_changed().listen(dismiss, [dismiss] { dismiss->setIcon(icon_of("close")); });
  connect(dismiss, &QToolButton::clicked, this, [this, banner] { remove(banner); });
  row->addWidget(dismiss);
  layout()->addWidget(banner);
}

void NoticeBar::remove(QWidget* banner) {
  std::erase(banners_, banner);
  banner->hide();
  banner->deleteLater();
}

}  // namespace racktwin::gui
