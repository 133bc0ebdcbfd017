#include "cli/manual.hpp"

#include <fmt/core.h>

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/text.hpp"

namespace racktwin::cli {
namespace {

std::string roff(const std::string& text) {
  return "\\&" + core::replace_all(core::replace_all(text, "\\", "\\e"), "-", "\\-");
}

std::string usage_of(const CommandHelp::Option& option) {
  return std::string(core::trim(core::join(option.flags, ", ") + " " + option.value));
}

}  // namespace

std::string man_page(const std::vector<CommandHelp>& commands, const std::string& version) {
  std::string page = fmt::format(
      ".TH RACKTWIN 1 \"\" \"racktwin {}\"\n.SH NAME\nracktwin \\- a digital twin and capacity planner for GPU "
      "clusters\n"
      ".SH SYNOPSIS\n.B racktwin\n.I COMMAND\n.RI [ OPTIONS ]\n.SH DESCRIPTION\nIt simulates a cluster and its jobs "
      "from a YAML scenario. To start:\n"
      ".PP\n.RS\nracktwin init > run.yaml && racktwin run run.yaml\n.RE\n.SH COMMANDS\n",
      version);
  for (const CommandHelp& command : commands) {
    page += fmt::format(".SS {}\n{}.\n", roff(command.name), roff(command.help));
    for (const auto& option : command.options)
      page += fmt::format(".TP\n.B {}\n{}\n", roff(usage_of(option)), roff(option.help));
  }
  return page +
         ".SH EXIT STATUS\n0 done, 1 failed while running, 2 bad input or usage, 3 simulated but infeasible.\n"
         ".SH ENVIRONMENT\n.TP\n.B RACKTWIN_CATALOG\nFolders of presets that come before the installed ones.\n.TP\n.B "
         "NO_COLOR\nTurns colour off.\n"
         ".SH FILES\n.TP\n.I /usr/share/racktwin\nExample scenarios and the catalog.\n.TP\n.I "
         "/usr/share/doc/racktwin\nThe manual.\n";
}

std::string bash_completion(const std::vector<CommandHelp>& commands) {
  std::map<std::string, std::set<std::string>> next_words;
  std::string cases;
  for (const CommandHelp& command : commands) {
    const auto words = core::words(command.name);
    next_words[""].insert(words.front());
    if (words.size() > 1) next_words[words.front()].insert(words.back());
    std::vector<std::string> flags{"--help"};
    for (const auto& option : command.options) flags.insert(flags.end(), option.flags.begin(), option.flags.end());
    cases += fmt::format("    '{} '*) [[ $2 == -* ]] && words='{}' ;;\n", command.name, core::join(flags, " "));
  }
  for (const auto& [before, words] : next_words)
    cases += fmt::format("    '{} ') words='{}' ;;\n", before, core::join({words.begin(), words.end()}, " "));
  return "# Completion of racktwin for bash, and for zsh under bashcompinit. Anything else completes as a file.\n"
         "_racktwin() {\n  local words=\n  case \"${COMP_WORDS[*]:1:COMP_CWORD-1} \" in\n" +
         cases +
         "  esac\n  COMPREPLY=($(compgen -W \"$words\" -- \"$2\"))\n}\ncomplete -o default -F _racktwin racktwin\n";
}

}  // namespace racktwin::cli
