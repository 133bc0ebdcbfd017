#include "gui/widgets/icons.hpp"

#include <QByteArray>
#include <QPainter>
#include <QPixmap>
#include <QSvgRenderer>
#include <map>

#include "gui/widgets/theme.hpp"
#include "program_icon.hpp"

namespace racktwin::gui {
namespace {

QIcon rendered(const QByteArray& svg, std::initializer_list<int> sizes) {
  QSvgRenderer renderer(svg);
  QIcon icon;
  for (const int size : sizes) {
    QPixmap pixmap(size, size);
    pixmap.fill(Qt::transparent);
    QPainter painter(&pixmap);
    renderer.render(&painter);
    painter.end();
    icon.addPixmap(pixmap);
  }
  return icon;
}

}  // namespace

QIcon icon_of(const QString& name) {
  static const std::map<QString, QString> paths{
      {"open", "M2 4h5l2 2h7v9H2z"},
      {"copy", "M6.5 6.5h9v9h-9zM3 11.5V3h8.5"},
      {"edit", "M3 15l.8-3.8L12 3l3 3-8.2 8.2zM10.3 4.7l3 3"},
      {"run", "M5 3l10 6-10 6z"},
      {"stop", "M4.5 4.5h9v9h-9z"},
      {"export", "M9 11.5V2.5M5.5 6L9 2.5 12.5 6M3 10.5v5h12v-5"},
      {"terminal", "M3 5l4 4-4 4M9.5 13.5H15"},
      {"theme", "M9 2.5a6.5 6.5 0 1 0 .01 0zM9 2.5v13M9 6h5.5M9 9h6.5M9 12h5.5"},
      {"remove", "M3 5h12M7 5V3h4v2M4.5 5l.8 10.5h7.4l.8-10.5"},
      {"close", "M5 5l8 8M13 5l-8 8"},
      {"chart", "M2.5 2.5v13h13M6 12.5v-3M9.5 12.5v-7M13 12.5v-5"}};
  const QString svg =
      R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 18 18"><path d="%1" fill="none" stroke="%2" )"
      R"(stroke-width="1.3" stroke-linecap="round" stroke-linejoin="round"/></svg>)";
  return rendered(svg.arg(paths.at(name), (name == "chart" ? theme().muted : theme().text).name()).toUtf8(),
                  {18, 36, 96});
}

QIcon program_icon() { return rendered(program_icon_svg, {16, 32, 64, 256}); }

}  // namespace racktwin::gui
