#include "cli/terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "core/text.hpp"

namespace racktwin::cli {
namespace {

constexpr int bar_width = 30;

std::string styled(const std::string& code, const std::string& text) {
  const char* refused = std::getenv("NO_COLOR");
  const bool wanted = isatty(STDOUT_FILENO) != 0 && (refused == nullptr || *refused == '\0');
  return wanted ? "\033[" + code + "m" + text + "\033[0m" : text;
}

/// In characters, without colour codes.
std::size_t width_of(const std::string& text) {
  std::size_t width = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text[at] == '\033') {
      at = std::min(text.find('m', at), text.size());
    } else if ((text[at] & 0xC0) != 0x80) {
      ++width;
    }
  }
  return width;
}

}  // namespace

std::string aligned(const std::vector<Cells>& rows, const std::string& alignment, int indent) {
  std::vector<std::size_t> widths(alignment.size());
  for (const auto& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths.at(i) = std::max(widths.at(i), width_of(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line(indent, ' ');
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - width_of(row[i]), ' ');
      line += (alignment[i] == 'r' ? padding + row[i] : row[i] + padding) + "  ";
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return text;
}

std::string bold(const std::string& text) { return styled("1", text); }

std::string alarming(const std::string& text) { return styled("1;31", text); }

std::string bar(double share) {
  return core::replace_all(std::string(std::lround(std::clamp(share, 0.0, 1.0) * bar_width), '#'), "#", "█");
}

void print(const std::string& text) { std::fwrite(text.data(), 1, text.size(), stdout); }

void warn(const std::vector<std::string>& warnings) {
  std::fflush(stdout);
  for (const auto& warning : warnings) std::fprintf(stderr, "warning: %s\n", warning.c_str());
}

}  // namespace racktwin::cli
