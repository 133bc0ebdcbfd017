#pragma once

#include <QByteArray>
#include <QString>
#include <optional>

namespace racktwin::gui {

/// A kind of file that a site has, and where a scenario takes it.
struct SiteFile {
  QString kind;  // As `racktwin inspect` names it.
  QString noun;
  QString key;  // Empty for telemetry, which is reconciled, and for a trace.
};

/// By the file's first bytes. Nothing for a scenario, or a sweep's table.
[[nodiscard]] std::optional<SiteFile> site_file_in(const QByteArray& start);

}  // namespace racktwin::gui
