#include "core/table.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace racktwin::core {
namespace {

struct Collected {
  std::vector<Row> rows;
  Row current{1};
  int line = 1;
};

int filled(const Row& row) { return count_of(row.cells) - static_cast<int>(std::ranges::count(row.cells, "")); }

void take_cell(void* data, std::size_t size, void* state) {
  auto& collected = *static_cast<Collected*>(state);
  const std::string cell = size == 0 ? "" : std::string(static_cast<const char*>(data), size);
  collected.line += static_cast<int>(std::ranges::count(cell, '\n'));
  collected.current.cells.emplace_back(trim(contains(cell, "\u00a0") ? replace_all(cell, "\u00a0", " ") : cell));
}

void take_row(int ending, void* state) {
  auto& collected = *static_cast<Collected*>(state);
  if (ending == '\n') ++collected.line;
  if (filled(collected.current) > 0 && !collected.current.cells.front().starts_with('#')) {
    collected.rows.push_back(std::move(collected.current));
  }
  collected.current = {collected.line};
}

bool is_missing(const std::string& cell) {
  static const std::set<std::string> marks{"", "-", "--", "n/a", "#n/a", "[n/a]", "n/e", "na", "nan", "null", "none"};
  return cell.size() <= 5 && marks.contains(lower(cell));
}

/// The decimal mark that this cell proves, or 0. "1,234" and "1.234" prove nothing.
char proven_decimal_mark(const std::string& cell) {
  const auto last = cell.find_last_of(".,");
  if (last == std::string::npos) return 0;
  const char mark = cell[last];
  const char other = mark == '.' ? ',' : '.';
  if (cell.find(other) != std::string::npos) return mark;
  if (cell.find(mark) != last) return other;
  const auto first = cell.find_first_of("0123456789");
  const bool could_group = cell.size() - last == 4 && first < last && last - first <= 3 && cell[first] != '0';
  return could_group ? '\0' : mark;
}

char decimal_mark(const Table& table, int column) {
  const Row* unproven = nullptr;
  for (const auto& row : table.rows) {
    if (const char mark = proven_decimal_mark(row.at(column))) return mark;
    if (unproven == nullptr && row.at(column).find_first_of(table.separator == ';' ? ".," : ",") != std::string::npos) {
      unproven = &row;
    }
  }
  if (unproven == nullptr) return '.';
  throw InputError({table.file, unproven->line},
                   fmt::format("'{}' could have a decimal mark or a thousands mark; save the numbers without "
                               "thousands marks, or with two or four decimals",
                               unproven->at(column)));
}

}  // namespace

const std::string& Row::at(int column) const {
  static const std::string empty;
  return column >= 0 && column < count_of(cells) ? cells[column] : empty;
}

std::vector<Row> parse_rows(const std::string& text, char separator) {
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  Collected collected;
  csv_parse(&parser, text.data(), text.size(), take_cell, take_row, &collected);
  csv_fini(&parser, take_cell, take_row, &collected);
  csv_free(&parser);
  return std::move(collected.rows);
}

char detect_separator(const std::string& text) {
  // Decimal commas also split rows, so the comma must split twice as many rows as a rival, or into twice as many cells.
  const std::string sample = text.substr(0, 1 << 14);
  char best = ',';
  int best_rows = 0;
  int best_cells = 0;
  for (const char separator : {';', '\t', '|', ','}) {
    int rows = 0;
    int cells = 0;
    for (const auto& row : parse_rows(sample, separator)) {
      if (row.cells.size() < 2) continue;
      ++rows;
      cells += count_of(row.cells);
    }
    if (separator == ',' ? rows > 2 * best_rows || cells > 2 * best_cells : rows > best_rows) {
      best = separator;
      best_rows = rows;
      best_cells = cells;
    }
  }
  return best;
}

Table split_table(const std::string& text, const std::string& file) {
  Table table{.file = file, .separator = detect_separator(text)};
  table.rows = parse_rows(text, table.separator);
  return table;
}

void take_header(Table& table, std::vector<Row>::iterator first) {
  for (auto row = table.rows.begin(); row != first; ++row) {
    if (filled(*row) >= std::min(filled(table.header), first == table.rows.end() ? 2 : filled(*first)))
      table.header = *row;
  }
  table.rows.erase(table.rows.begin(), first);
  static const std::set<std::string> sum_labels{"total", "totals", "sum", "grand total"};
  if (!table.rows.empty() && sum_labels.contains(plain_words(table.rows.back().at(0)))) table.rows.pop_back();
  std::erase_if(table.rows, [&](const Row& row) { return row.cells == table.header.cells; });
  for (const auto& row : table.rows) {
    for (int extra = count_of(table.header.cells); table.header.line > 0 && extra < count_of(row.cells); ++extra) {
      if (row.cells[extra].empty()) continue;
      throw InputError({table.file, row.line},
                       "this row has more cells than the header; if its numbers hold commas, quote "
                       "them or separate the cells with semicolons");
    }
  }
}

Table parse_table(const std::string& text, const std::string& file, const std::function<bool(const Row&)>& is_data) {
  Table table = split_table(text, file);
  take_header(table, std::ranges::find_if(table.rows, is_data));
  return table;
}

int Table::find(const std::string& name) const {
  const auto found = std::ranges::find(header.cells, plain_words(name), plain_words);
  return found == header.cells.end() ? -1 : static_cast<int>(found - header.cells.begin());
}

int Table::column(const std::string& name) const {
  const int found = find(name);
  if (found >= 0) return found;
  throw InputError({file, header.line}, fmt::format("no column is named '{}'; {}", name, suggest(name, header.cells)));
}

std::vector<std::optional<double>> Table::numbers(int column) const {
  const char mark = decimal_mark(*this, column);
  std::vector<std::optional<double>> values;
  values.reserve(rows.size());
  for (const auto& row : rows) {
    std::string digits = row.at(column);
    if (is_missing(digits)) {
      values.emplace_back();
      continue;
    }
    const char own_mark = proven_decimal_mark(digits);
    if (std::ranges::any_of(digits, [](char letter) { return (letter & 0x80) != 0; })) {
      digits = replace_all(replace_all(digits, "\u2212", "-"), "\u202f", "");
    }
    std::erase_if(digits,
                  [&](char letter) { return letter == (mark == '.' ? ',' : '.') || letter == ' ' || letter == '\''; });
    std::ranges::replace(digits, ',', '.');
    values.push_back(own_mark == 0 || own_mark == mark ? to_number(digits) : std::nullopt);
    if (values.back()) continue;
    throw InputError({file, row.line},
                     fmt::format("'{}' under '{}' is not a plain number like the others; put any unit in the "
                                 "header, correct it or leave the cell empty",
                                 row.at(column), header.at(column)));
  }
  return values;
}

std::string plain_words(const std::string& header) {
  std::string plain = lower(header);
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
  return join(words(plain), " ");
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::vector<std::string> written;
  for (std::string cell : cells) {
    if (!cell.empty() && contains("=+-@\t\r", cell.substr(0, 1)) && !to_number(cell)) cell.insert(0, "'");
    if (cell.find_first_of(",;\t\"\r\n") != std::string::npos) cell = "\"" + replace_all(cell, "\"", "\"\"") + "\"";
    written.push_back(cell);
  }
  return join(written, ",") + "\n";
}

}  // namespace racktwin::core
