#include "gui/widgets/theme.hpp"

#include <QApplication>
#include <QHeaderView>
#include <QLabel>
#include <QListView>
#include <QMainWindow>
#include <QMenuBar>
#include <QPalette>
#include <QPlainTextEdit>
#include <QProgressBar>
#include <QRgb>
#include <QScrollBar>
#include <QSplitter>
#include <QStatusBar>
#include <QString>
#include <QTableView>
#include <QToolBar>
#include <QToolButton>
#include <QToolTip>
#include <algorithm>
#include <array>
#include <map>

#include "gui/widgets/flat_style.hpp"

namespace racktwin::gui {
namespace {

Theme& current_theme() {
  static Theme current;
  return current;
}

QPalette palette_of(const Theme& look) {
  QPalette palette(look.surface, look.window);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, look.text);
    palette.setColor(QPalette::Disabled, role, faded(look.muted, 0.6));
  }
  for (const auto role : {QPalette::Base, QPalette::Button, QPalette::ToolTipBase})
    palette.setColor(role, look.surface);
  palette.setColor(QPalette::AlternateBase, look.raised);
  palette.setColor(QPalette::PlaceholderText, faded(look.muted, 0.85));
  palette.setColor(QPalette::Highlight, look.accent);
  palette.setColor(QPalette::HighlightedText, ink_on(look.accent));
  palette.setColor(QPalette::Link, look.accent);
  return palette;
}

QString style_sheet_of(const Theme& look) {
  QString sheet = R"(
    QToolTip { background: @surface; color: @text; border: 1px solid @border; padding: 6px; }
    QMenuBar, QToolBar, QStatusBar, #panel { background: @surface; }
    QToolBar { border: none; border-bottom: 1px solid @border; spacing: 2px; }
    QToolBar::separator { background: @border; width: 1px; margin: 9px 6px; }
    QStatusBar { border-top: 1px solid @border; color: @muted; }
    QStatusBar::item { border: none; }
    QMainWindow::separator { background: @border; width: 1px; height: 1px; }
    QSplitter::handle { background: transparent; }
    QToolButton { border: none; border-radius: 5px; padding: 3px 4px; }
    QToolButton:hover, QToolButton:checked { background: @raised; }
    QToolButton::menu-indicator { image: none; }
    #views::tab { color: @muted; padding: 12px 12px 11px; border-bottom: 2px solid transparent; }
    #views::tab:hover { color: @text; }
    #views::tab:selected { color: @text; border-bottom-color: @accent; }
    #card { background: @surface; border: 1px solid @border; border-radius: 8px; }
    QTableView, QListView, QPlainTextEdit { border: none; }
    QHeaderView { background: @surface; }
    QLabel[tone="1"] { color: @muted; }
    QLabel[tone="2"] { color: @good; }
    QLabel[tone="3"] { color: @bad; }
    QLabel[tone="4"] { color: @warning; }
    QAbstractScrollArea::corner { background: transparent; border: none; }
    QScrollBar { background: transparent; }
    QScrollBar:vertical { width: 10px; }
    QScrollBar:horizontal { height: 10px; }
    QScrollBar::handle { background: @border; border-radius: 3px; margin: 2px; min-height: 24px; min-width: 24px; }
    QScrollBar::handle:vertical { min-width: 0; }
    QScrollBar::handle:horizontal { min-height: 0; }
    QScrollBar::handle:hover { background: @muted; }
    QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
    QScrollBar::add-page, QScrollBar::sub-page { background: none; }
    QSlider { min-height: 16px; }
    QSlider::groove:horizontal { background: @border; height: 4px; border-radius: 2px; }
    QSlider::sub-page:horizontal { background: @accent; border-radius: 2px; }
    QSlider::handle:horizontal { background: @accent; width: 14px; margin: -5px 0; border-radius: 7px; }
    QProgressBar { background: @raised; border: none; border-radius: 3px; max-height: 6px; }
    QProgressBar::chunk { background: @accent; border-radius: 3px; })";
  const std::map<QString, QColor> colours{
      {"surface", look.surface}, {"raised", look.raised}, {"border", look.border},
      {"text", look.text},       {"muted", look.muted},   {"accent", look.accent},
      {"good", look.good},       {"bad", look.bad},       {"warning", look.warning}};
  for (const auto& [name, colour] : colours) sheet.replace("@" + name, colour.name());
  return sheet;
}

}  // namespace

QColor Theme::design(int colour) const {
  constexpr std::array<QRgb, 8> colours{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x000000, 0xf0e442};
  const QRgb rgb = colours.at(colour % colours.size());
  if (rgb == 0) return text;
  return is_dark && colour == 0 ? QColor(0x1f87cf) : !is_dark && colour == 7 ? QColor(0xcdbf1f) : QColor(rgb);
}

QColor Theme::part(int number) const {
  constexpr std::array<QRgb, 10> colours{0x4b4396, 0x88ccee, 0x44aa99, 0xddcc77, 0xcc6677,
                                         0xb9bec7, 0x117733, 0xaa4499, 0x999933, 0x882255};
  const QColor colour(colours.at(number % colours.size()));
  return is_dark && qGray(colour.rgb()) < 100 ? colour.lighter(140) : colour;
}

QColor Theme::heat(double share) const {
  constexpr std::array<QRgb, 5> stops{0x8fb3d4, 0xe3cf7a, 0xf2a154, 0xdd5a4c, 0xb0246b};
  const double at = std::clamp(share, 0.0, 1.0) * 4;
  const int below = std::min(3, static_cast<int>(at));
  const auto mixed = [&](int (*channel)(QRgb)) {
    return qRound(std::lerp(channel(stops.at(below)), channel(stops.at(below + 1)), at - below));
  };
  return {mixed(qRed), mixed(qGreen), mixed(qBlue)};
}

QColor Theme::of(Tone tone) const { return std::array{text, muted, good, bad, warning}.at(static_cast<int>(tone)); }

const Theme& theme() { return current_theme(); }

Signal<>& theme_changed() {
  static Signal<> signal;
  return signal;
}

void apply_theme(bool is_dark) {
  if (!theme().text.isValid()) QApplication::setStyle(new FlatStyle);
  if (theme().text.isValid() && theme().is_dark == is_dark) return;
  current_theme() = is_dark ? Theme{true,     0x121519, 0x1b1f26, 0x272c36, 0x363d49, 0x292f39,
                                    0xe4e8ee, 0x9aa4b3, 0x6ea8fe, 0x4fd1b5, 0xff8a76, 0xf0bd56}
                            : Theme{false,    0xf3f5f8, 0xffffff, 0xeef1f6, 0xd6dbe3, 0xe9ecf1,
                                    0x1b2330, 0x5d6878, 0x2563eb, 0x08776b, 0xc23d1f, 0x986200};
  QApplication::setPalette(palette_of(theme()));
  QToolTip::setPalette(palette_of(theme()));
  qApp->setStyleSheet(style_sheet_of(theme()));
  theme_changed()();
}

QColor faded(QColor colour, double opacity) {
  colour.setAlphaF(static_cast<float>(opacity));
  return colour;
}

QColor ink_on(const QColor& background) { return qGray(background.rgb()) > 135 ? QColor(0x11151c) : QColor(Qt::white); }

QFont font_of(double scale, bool is_bold) {
  QFont font = QApplication::font();
  font.setPointSizeF(font.pointSizeF() * scale);
  font.setBold(is_bold);
  return font;
}

}  // namespace racktwin::gui
