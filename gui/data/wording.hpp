#pragma once

#include <QString>
#include <QStringList>
#include <limits>
#include <string>

namespace racktwin::gui {

[[nodiscard]] inline QString qt(const std::string& text) { return QString::fromStdString(text); }

/// Stands for a number that a result lacks.
inline constexpr double absent = std::numeric_limits<double>::quiet_NaN();

/// `value` in the unit that `key` ends in, as people say it. Empty if it is absent.
[[nodiscard]] QString spoken(const QString& key, double value);
[[nodiscard]] QString spoken_time(double seconds);
/// "1,024 nodes".
[[nodiscard]] QString counted(long long count, const char* noun);
/// With all the digits that an export needs. Empty if it is absent.
[[nodiscard]] QString exact(double value);

/// A headline's label, else the key.
[[nodiscard]] QString label_of(const QString& key);
/// What a part of a breakdown is called: "pipeline bubble" for `bubble`.
[[nodiscard]] QString part_name(const std::string& key);

struct Unit {
  double size = 1;  // In the key's own unit.
  QString symbol;
};

/// One unit for a whole axis of the figure `key`, which reaches `largest`.
[[nodiscard]] Unit unit_for(const QString& key, double largest);

/// A limit such as "30 days", "45%" or "5M" in the unit of the figure `key`. Throws ValueError.
[[nodiscard]] double parse_figure(const QString& key, const QString& text);

/// A tooltip with a bold first line. Whatever the lines hold stays text.
[[nodiscard]] QString tooltip(const QStringList& lines);

[[nodiscard]] std::string csv_row(const QStringList& cells);

}  // namespace racktwin::gui
