#include "gui/window/design_list_view.hpp"

#include <QAbstractItemModel>
#include <QEvent>
#include <QItemSelectionModel>
#include <QKeyEvent>
#include <QModelIndex>
#include <QMouseEvent>
#include <QPainter>
#include <QRect>
#include <QRectF>
#include <QSize>
#include <QStyle>
#include <QStyleOptionViewItem>
#include <QStyledItemDelegate>

#include "gui/widgets/drawing.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

class DesignDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
    const double line = option.fontMetrics.height();
    const bool is_selected = option.state.testFlag(QStyle::State_Selected);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->setBrush(is_selected                                      ? faded(theme().accent, 0.14)
                      : option.state.testFlag(QStyle::State_MouseOver) ? theme().raised
                                                                       : theme().surface);
    painter->drawRoundedRect(option.rect.adjusted(6, 1, -6, -1), 6, 6);
    draw_tick(*painter, tick_in(option.rect), theme().design(index.data(colour_role).toInt()),
              index.data(Qt::CheckStateRole) == Qt::Checked);
    const QRectF name(option.rect.left() + 38, option.rect.top() + 7, option.rect.width() - 50, line);
    painter->setFont(font_of(0.86));
    const double badge =
        index.data(baseline_role).toBool() ? painter->fontMetrics().horizontalAdvance("baseline") + 4 : 0;
    const QRectF state = name.translated(0, line + 2);
    if (badge > 0) draw_text(*painter, state, "baseline", theme().accent, Qt::AlignRight);
    painter->setFont(font_of(0.92));
    draw_text(*painter, state.adjusted(0, 0, -badge, 0), index.data(detail_role).toString(),
              theme().of(static_cast<Tone>(index.data(tone_role).toInt())));
    painter->setFont(font_of(1, true));
    draw_text(*painter, name, index.data().toString(), theme().text, Qt::AlignLeft, Qt::ElideMiddle);
    painter->restore();
  }

  [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
    return {100, 2 * option.fontMetrics.height() + 16};
  }

  bool editorEvent(QEvent* event, QAbstractItemModel* model, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override {
    const auto* mouse = dynamic_cast<QMouseEvent*>(event);
    const auto* key = dynamic_cast<QKeyEvent*>(event);
    const bool is_on_tick = mouse != nullptr && tick_in(option.rect).adjusted(-6, -8, 5, 8).contains(mouse->position());
    if ((is_on_tick && event->type() == QEvent::MouseButtonRelease) || (key != nullptr && key->key() == Qt::Key_Space))
      return model->setData(index, index.data(Qt::CheckStateRole) == Qt::Checked ? Qt::Unchecked : Qt::Checked,
                            Qt::CheckStateRole);
    return is_on_tick;
  }

 private:
  static QRectF tick_in(const QRect& row) { return {row.left() + 14.0, row.center().y() - 7.0, 16, 16}; }
};

}  // namespace

void DesignListView::paintEvent(QPaintEvent* event) {
  QListView::paintEvent(event);
  if (model()->rowCount() > 0) return;
  QPainter painter(viewport());
  painter.setPen(theme().muted);
  painter.drawText(rect().adjusted(12, 4, -12, 0), Qt::TextWordWrap,
                   "The scenarios and results that you open are listed here.");
}

DesignListView::DesignListView(Workspace& workspace) : designs_(new DesignList(workspace, this)) {
  setObjectName("designs");
  setAccessibleName("Designs");
  setItemDelegate(new DesignDelegate(this));
  QListView::setModel(designs_);
  setMouseTracking(true);
  setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  setContextMenuPolicy(Qt::ActionsContextMenu);
  connect(selectionModel(), &QItemSelectionModel::currentChanged, this, [this, &workspace](const QModelIndex& index) {
    if (index.isValid()) workspace.select(designs_->id_at(index));
  });
  workspace.changed.listen(this, [this, &workspace] {
    if (const Design* design = workspace.selected()) setCurrentIndex(designs_->index_of(design->id));
  });
}

}  // namespace racktwin::gui
