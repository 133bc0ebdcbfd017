#include "core/error.hpp"

#include <algorithm>
#include <numeric>

#include "core/text.hpp"

namespace racktwin::core {
namespace {

std::string one_per_line(const std::vector<Diagnostic>& diagnostics) {
  std::vector<std::string> lines;
  lines.reserve(diagnostics.size());
  for (const auto& diagnostic : diagnostics) lines.push_back(to_string(diagnostic));
  return join(lines, "\n");
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (letter == to[i - 1] ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string to_string(const Diagnostic& diagnostic) {
  std::string place = diagnostic.where.file;
  if (diagnostic.where.line > 0) place += ":" + std::to_string(diagnostic.where.line);
  if (diagnostic.where.column > 0) place += ":" + std::to_string(diagnostic.where.column);
  std::vector parts{place, diagnostic.key, diagnostic.message};
  std::erase(parts, "");
  return join(parts, ": ");
}

InputError::InputError(std::vector<Diagnostic> diagnostics)
    : std::runtime_error(one_per_line(diagnostics)), diagnostics_(std::move(diagnostics)) {}

InputError::InputError(Location where, std::string message)
    : InputError(std::vector<Diagnostic>{{std::move(where), "", std::move(message)}}) {}

std::string suggest(std::string_view given, const std::vector<std::string>& choices) {
  const std::string word = lower(given.substr(0, 80));
  const auto distance = [&](const std::string& choice) {
    const bool part = word.size() > 2 && (contains(choice, word) || word.starts_with(choice));
    return std::min(2 * edit_distance(word, lower(choice)), part ? 3 : word.size() * 4);
  };
  const auto nearest = std::ranges::min_element(choices, {}, distance);
  if (nearest != choices.end() && distance(*nearest) <= std::max<std::size_t>(4, word.size() * 2 / 3)) {
    return "did you mean '" + *nearest + "'?";
  }
  return "choose from " + join(choices, ", ");
}

}  // namespace racktwin::core
