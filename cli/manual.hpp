#pragma once

#include <string>
#include <vector>

namespace racktwin::cli {

/// What the parser knows of a command. The man page and the shell's completion are both written from it.
struct CommandHelp {
  struct Option {
    std::vector<std::string> flags;  // None for a positional argument.
    std::string value;               // Its name; empty for a switch.
    std::string help;
  };

  std::string name;  // As typed after `racktwin`, such as "calibrate fit".
  std::string help;
  std::vector<Option> options;
};

[[nodiscard]] std::string man_page(const std::vector<CommandHelp>& commands, const std::string& version);
[[nodiscard]] std::string bash_completion(const std::vector<CommandHelp>& commands);

}  // namespace racktwin::cli
