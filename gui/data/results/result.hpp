#pragma once

#include <QString>
#include <QStringList>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "plan/compare/comparison.hpp"

namespace racktwin::gui {

/// The part of a result that is of one pool's hardware and site. A design without `pools` is a single one.
struct Pool {
  QString name;                          // Empty if it is the only one.
  std::string keys;                      // What its keys in the summary start with.
  std::string files;                     // Likewise the names of its facility.csv and links.csv.
  const core::Node* scenario = nullptr;  // Holds its `cluster` and `fabric`, and lives as long as the result.
};

/// A result folder, with its summary and resolved scenario read. The larger files are read when a view needs them.
struct Result {
  QString folder;
  plan::Design design;
  QString scenario_text;
  std::shared_ptr<const void> scratch;  // Holds the folder, if it is a temporary one.

  [[nodiscard]] std::string file(const std::string& name) const { return folder.toStdString() + "/" + name; }
  [[nodiscard]] bool has(const char* name) const;
  /// `absent` if the summary lacks it.
  [[nodiscard]] double figure(const std::string& key) const;
  /// The part of the summary at a dotted path; null if there is none.
  [[nodiscard]] const core::Json& at(const std::string& key) const;
  /// Empty if the summary lacks it.
  [[nodiscard]] QString text(const std::string& key) const;
  /// What the keys of the first job of that name start with, as "jobs.2.". Nothing if there is none.
  [[nodiscard]] std::optional<std::string> keys_of_job(const QString& name) const;
  /// When that job starts and ends, in seconds. Both are `absent` if there is none.
  [[nodiscard]] std::pair<double, double> span_of_job(const QString& name) const;
  /// At least one, and only the first if the folder was copied without `pools/`.
  /// It is an InputError if the summary and the scenario disagree.
  [[nodiscard]] std::vector<Pool> pools() const;
  [[nodiscard]] QStringList warnings() const;
  [[nodiscard]] bool is_feasible() const { return at("feasible") != false; }
};

/// A damaged folder is an InputError.
[[nodiscard]] Result read_result(const QString& folder);

/// Copies the folder's files to `target`, which must be new, empty or the unchanged result of another run.
void store_result(const Result& result, const QString& target);

}  // namespace racktwin::gui
