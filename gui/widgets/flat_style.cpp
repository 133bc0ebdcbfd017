#include "gui/widgets/flat_style.hpp"

#include <QRectF>
#include <QStyle>
#include <QStyleOptionComboBox>
#include <QStyleOptionFrame>

#include "gui/widgets/drawing.hpp"
#include "gui/widgets/theme.hpp"

namespace racktwin::gui {
namespace {

void draw_field(QPainter& painter, const QStyleOption& option, const QWidget* widget, bool is_button) {
  const bool is_faulty = widget != nullptr && widget->property("faulty").toBool();
  const bool is_hovered = option.state.testFlags(QStyle::State_MouseOver | QStyle::State_Enabled);
  painter.save();
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(is_faulty                                       ? theme().bad
                 : option.state.testFlag(QStyle::State_HasFocus) ? theme().accent
                                                                 : theme().border);
  painter.setBrush(is_button && is_hovered ? theme().raised : theme().surface);
  painter.drawRoundedRect(QRectF(option.rect).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4);
  painter.restore();
}

}  // namespace

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
  if (element == PE_PanelButtonCommand) return draw_field(*painter, *option, widget, true);
  if (element == PE_IndicatorCheckBox)
    return draw_tick(*painter, option->rect, theme().accent, option->state.testFlag(State_On));
  if (element != PE_PanelLineEdit) return QProxyStyle::drawPrimitive(element, option, painter, widget);
  if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option); frame != nullptr && frame->lineWidth > 0)
    draw_field(*painter, *option, widget, false);
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option, QPainter* painter,
                                   const QWidget* widget) const {
  if (control != CC_ComboBox) return QProxyStyle::drawComplexControl(control, option, painter, widget);
  const auto* box = qstyleoption_cast<const QStyleOptionComboBox*>(option);
  draw_field(*painter, *option, widget, box != nullptr && !box->editable);
  draw_chevron(*painter, QRectF(subControlRect(control, option, SC_ComboBoxArrow, widget)).center(), true);
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const {
  const QSize plain = QProxyStyle::sizeFromContents(type, option, size, widget);
  if (type == CT_PushButton) return {plain.width() + 14, option->fontMetrics.height() + 13};
  return type == CT_LineEdit || type == CT_ComboBox ? QSize(plain.width() + 4, option->fontMetrics.height() + 10)
                                                    : plain;
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* returned) const {
  if (hint == SH_ComboBox_Popup || hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_UnderlineShortcut ||
      hint == SH_EtchDisabledText)
    return 0;
  return QProxyStyle::styleHint(hint, option, widget, returned);
}

}  // namespace racktwin::gui
