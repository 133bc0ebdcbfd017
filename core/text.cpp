#include "core/text.hpp"

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <charconv>
#include <cmath>

namespace racktwin::core {
namespace {
constexpr std::string_view blanks = " \t\r\n";
}

std::string lower(std::string_view text) { return boost::to_lower_copy(std::string(text), std::locale::classic()); }

std::string_view trim(std::string_view text) {
  const auto first = text.find_first_not_of(blanks);
  return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  return boost::replace_all_copy(std::string(text), from, to);
}

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  return boost::join(parts, separator);
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start <= text.size();) {
    const auto end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(trim(text.substr(start, end - start)));
    start = end + 1;
  }
  return parts;
}

std::vector<std::string> words(std::string_view text) {
  auto parts = split(replace_all(text, "\t", " "), ' ');
  std::erase(parts, "");
  return parts;
}

std::optional<double> to_number(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size() || !std::isfinite(value)) return std::nullopt;
  return value;
}

std::string alternatives(std::vector<std::string> choices) {
  if (choices.size() < 2) return join(choices, "");
  const std::string last = choices.back();
  choices.pop_back();
  return join(choices, ", ") + " or " + last;
}

}  // namespace racktwin::core
