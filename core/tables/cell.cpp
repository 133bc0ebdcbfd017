#include "core/tables/cell.hpp"

#include <algorithm>
#include <initializer_list>
#include <set>

#include "core/text.hpp"
#include "core/units.hpp"

namespace racktwin::core {
namespace {

constexpr std::string_view numerals = "0123456789";

bool has_any(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(parts, [&](std::string_view part) { return contains(text, part); });
}

bool is_currency(std::string_view text) {
  const auto is_capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  return (text.size() <= 5 && has_any(text, {"$", "€", "£", "¢"})) ||
         (text.size() == 3 && std::ranges::all_of(text, is_capital));
}

std::size_t digits_at(std::string_view text, std::size_t at) {
  return at >= text.size() ? 0 : std::min(text.find_first_not_of(numerals, at), text.size()) - at;
}

/// Where the number that starts at `at` ends.
std::size_t end_of_number(std::string_view text, std::size_t at) {
  at += digits_at(text, at);
  while (digits_at(text, at + 1) > 0 && contains(".,' ", text.substr(at, 1))) at += 1 + digits_at(text, at + 1);
  if (at + 1 < text.size() && (text[at] == 'e' || text[at] == 'E')) {
    const std::size_t exponent = at + (text[at + 1] == '+' || text[at + 1] == '-' ? 2 : 1);
    if (digits_at(text, exponent) > 0) at = exponent + digits_at(text, exponent);
  }
  return at;
}

}  // namespace

bool is_missing(const std::string& cell) {
  static const std::set<std::string> marks{"-",
                                           "--",
                                           "n/a",
                                           "#n/a",
                                           "[n/a]",
                                           "n/e",
                                           "na",
                                           "nan",
                                           "nat",
                                           "null",
                                           "none",
                                           "unknown",
                                           "invalid",
                                           "unlimited",
                                           "partition_limit",
                                           "[not supported]",
                                           "[unknown error]"};
  return cell.empty() || ((cell.front() < '0' || cell.front() > '9') && marks.contains(lower(cell)));
}

bool is_unit(std::string_view text) {
  static const std::set<std::string> symbols{"c", "f", "k", "degc", "degf", "w", "kw", "mw", "gw", "b", "bytes"};
  if (text.size() > 2 && (text.starts_with('(') || text.starts_with('['))) text = text.substr(1, text.size() - 2);
  if (text.size() > 24) return false;
  const std::string plain = lower(text);
  return is_currency(text) || has_any(plain, {"%", "°", "℃", "℉", "kwh", "mwh", "gwh"}) || symbols.contains(plain) ||
         time_unit_named(plain);
}

std::optional<Figure> split_figure(std::string cell) {
  for (const auto& [typeset, plain] : {std::pair{"\u2212", "-"}, {"\u202f", " "}, {"\u00a0", " "}, {"\u2019", "'"}}) {
    if (contains(cell, typeset)) cell = replace_all(cell, typeset, plain);
  }
  std::size_t first = cell.find_first_of(numerals);
  if (first == std::string::npos) return std::nullopt;
  const std::size_t end = end_of_number(cell, first);
  if (first > 0 && (cell[first - 1] == '.' || cell[first - 1] == ',')) --first;
  std::string before = cell.substr(0, first);
  std::string after = cell.substr(end);
  auto minuses = std::erase(before, '-');
  if (after == "-" || (after.starts_with(')') && std::erase(before, '(') == 1)) {
    after.erase(0, 1);
    ++minuses;
  }
  std::erase(before, '+');
  Figure figure{(minuses > 0 ? "-" : "") + cell.substr(first, end - first), std::string(trim(before))};
  if (minuses > 1 || (!figure.unit.empty() && !is_currency(figure.unit))) return std::nullopt;
  figure.unit += trim(after);
  return figure.unit.empty() || is_unit(figure.unit) ? std::optional(figure) : std::nullopt;
}

char proven_decimal_mark(std::string_view digits) {
  const auto last = digits.find_last_of(".,");
  if (last == std::string::npos) return 0;
  const char mark = digits[last];
  const char other = mark == '.' ? ',' : '.';
  if (digits.find(other) != std::string::npos) return mark;
  if (digits.find(mark) != last) return other;
  const auto first = digits.find_first_of(numerals);
  const bool could_group = digits.size() - last == 4 && digits_at(digits, last + 1) == 3 && first < last &&
                           last - first <= 3 && digits[first] != '0';
  return could_group ? '\0' : mark;
}

std::optional<double> to_number(std::string_view digits, char decimal_mark) {
  std::string plain;
  for (std::size_t at = 0; at < digits.size(); ++at) {
    if (digits[at] == decimal_mark || !contains(".,' ", digits.substr(at, 1))) {
      plain += digits[at] == decimal_mark ? '.' : digits[at];
      continue;
    }
    // India parts the digits above the thousands in twos.
    const std::size_t group = digits_at(digits, at + 1);
    const bool groups = group == 3 || (group == 2 && at + 3 < digits.size() && digits[at + 3] == digits[at]);
    const char own_mark = proven_decimal_mark(digits);
    if (!groups || contains(plain, ".") || own_mark == digits[at]) return std::nullopt;
  }
  return to_number(plain);
}

}  // namespace racktwin::core
