#pragma once

#include <string>
#include <vector>

namespace racktwin::workloads {

struct ShellWord {
  std::string text;  // Still holds a `$` if it could not be expanded.
  int line = 0;
};

struct ShellScript {
  std::vector<ShellWord> words;  // Of commands, and of variables that no command uses.
  int first_branch = 0;          // The line of an `if` or `case` that reassigns a variable, or 0.
};

/// Reads as much of the shell as launch scripts use: comments, quotes, continued lines, variables, arrays, defaults
/// and arithmetic. It runs nothing and takes no branch: of several assignments, the last counts.
[[nodiscard]] ShellScript read_shell(const std::string& text);

}  // namespace racktwin::workloads
