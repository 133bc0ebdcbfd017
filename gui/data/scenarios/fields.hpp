#pragma once

#include <QString>
#include <QStringList>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace racktwin::gui {

/// What a scenario key's declaration says, as a form needs it.
struct Field {
  QString key;
  QString help;
  QString default_text;
  QStringList choices;       // Of a flag, an enumeration or a catalog name.
  std::string catalog_kind;  // Empty unless it takes a preset.
  bool takes_file = false;
  enum class Work { any, training, serving } work = Work::any;  // Of the jobs that it suits.
};

/// Nothing if no such key is declared.
[[nodiscard]] std::optional<Field> field_at(const QString& key);

struct FieldGroup {
  QString title;
  QString list;                                   // Whose items it edits, if any.
  std::vector<std::pair<QString, Field>> fields;  // With their labels. Those of an item start with `LIST.0`.
};

/// The settings that people change most.
[[nodiscard]] const std::vector<FieldGroup>& common_fields();

}  // namespace racktwin::gui
