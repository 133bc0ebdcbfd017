#pragma once

#include <QString>
#include <QStringList>
#include <memory>
#include <vector>

#include "gui/data/result.hpp"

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
  std::vector<Problem> problems;

  std::shared_ptr<const Result> result;
  QString result_text;  // The text that gave the result.
  QString failure;      // Why its last run gave none.
  int run = 0;          // The runner's tickets, or 0.
  int check = 0;

  [[nodiscard]] bool is_modified() const { return text != saved_text; }
  [[nodiscard]] bool is_stale() const { return result && text != result_text; }
  [[nodiscard]] int errors() const;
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

/// A file that holds a design's text as it is now, for `racktwin` to read.
struct Draft {
  QString path;
  QStringList arguments;  // The path, and the design's name if the text has none.
  std::shared_ptr<const void> file;
};

/// Unsaved text goes into a hidden temporary file beside its origin, so that its relative paths hold.
[[nodiscard]] Draft draft_of(const Design& design);

/// What `racktwin` wrote to stderr about the file `draft`.
[[nodiscard]] std::vector<Problem> parse_problems(const QString& errors, const QString& draft);

[[nodiscard]] QString shell_line(const QStringList& arguments);

/// The shell command that gives `racktwin COMMAND` this design, with its unsaved changes as `--set`.
[[nodiscard]] QString command_for(const Design& design, const QString& command, const QStringList& options);

}  // namespace racktwin::gui
