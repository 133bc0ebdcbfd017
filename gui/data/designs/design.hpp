#pragma once

#include <QString>
#include <memory>
#include <vector>

#include "gui/data/results/result.hpp"
#include "gui/data/scenarios/scenario_file.hpp"

namespace racktwin::gui {

inline constexpr int most_compared = 8;

/// An error or a warning about a design's text. Line 0 is the text as a whole.
struct Problem {
  int line = 0;
  int column = 0;
  QString text;
  bool is_error = true;

  bool operator==(const Problem&) const = default;
};

/// A scenario that is open, and its latest result.
struct Design {
  int id = 0;
  QString name;  // Distinct among the open designs.
  int colour = 0;
  bool is_compared = true;

  QString path;    // The file that Save writes; empty until it has one.
  QString origin;  // The file that it was made from, to whose folder its paths are relative.
  QString text;
  QString saved_text;  // What `path` holds, or what the design started as.
  bool has_crlf = false;
  bool is_being_read = false;  // From a result folder, so it has no text yet.
  FileStamps named_files;
  std::vector<Problem> problems;

  std::shared_ptr<const Result> result;
  QString result_text;  // The text that gave the result, and the files that it named then.
  FileStamps result_files;
  QString failure;  // Why its last run gave none.
  int run = 0;      // The runner's tickets, or 0.
  int check = 0;

  [[nodiscard]] bool is_modified() const { return text != saved_text; }
  [[nodiscard]] bool is_stale() const { return result && (text != result_text || named_files != result_files); }
  [[nodiscard]] bool is_stored_result() const { return is_being_read || (result && !result->scratch); }
  [[nodiscard]] int errors() const;
  /// The name in its text, else its file's. Another design may have it too.
  [[nodiscard]] QString own_name() const;
};

/// A design's result, as the views show it.
struct Shown {
  int id = 0;
  QString name;
  int colour = 0;
  std::shared_ptr<const Result> result;
  bool is_stale = false;

  bool operator==(const Shown&) const = default;
};

/// The `name` that the text gives itself, if it can be read.
[[nodiscard]] QString written_name(const QString& text);

}  // namespace racktwin::gui
