#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace racktwin::core {

[[nodiscard]] std::string lower(std::string_view text);
[[nodiscard]] std::string_view trim(std::string_view text);
[[nodiscard]] std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
[[nodiscard]] std::string join(const std::vector<std::string>& parts, std::string_view separator);

[[nodiscard]] inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

/// Trimmed parts, the empty ones included, so that lines keep their numbers.
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);
[[nodiscard]] std::vector<std::string> words(std::string_view text);

/// The finite number that is the whole of `text`, in any locale.
[[nodiscard]] std::optional<double> to_number(std::string_view text);

/// "a, b or c".
[[nodiscard]] std::string alternatives(std::vector<std::string> choices);

}  // namespace racktwin::core
