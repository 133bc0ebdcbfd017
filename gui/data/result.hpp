#pragma once

#include <QString>
#include <QStringList>
#include <memory>
#include <string>

#include "plan/compare/comparison.hpp"

namespace racktwin::gui {

/// A result folder, with its summary and resolved scenario read. The larger files are read when a view needs them.
struct Result {
  QString folder;
  plan::Design design;
  QString scenario_text;
  std::shared_ptr<const void> scratch;  // Holds the folder, if it is a temporary one.

  [[nodiscard]] std::string file(const char* name) const { return folder.toStdString() + "/" + name; }
  [[nodiscard]] bool has(const char* name) const;
  /// `absent` if the summary lacks it.
  [[nodiscard]] double figure(const std::string& key) const;
  /// The part of the summary at a dotted path; null if there is none.
  [[nodiscard]] const core::Json& at(const std::string& key) const;
  /// Empty if the summary lacks it.
  [[nodiscard]] QString text(const std::string& key) const;
  /// What a key starts with to be of the main pool alone, as facility.csv and links.csv are. Empty without pools.
  [[nodiscard]] std::string main_pool() const { return at("pools.0").is_null() ? "" : "pools.0."; }
  [[nodiscard]] QStringList warnings() const;
  [[nodiscard]] bool is_feasible() const { return at("feasible") != false; }
};

/// A damaged folder is an InputError.
[[nodiscard]] Result read_result(const QString& folder);

/// Copies the folder's files to `target`, which must be new, empty or another result.
void store_result(const Result& result, const QString& target);

}  // namespace racktwin::gui
