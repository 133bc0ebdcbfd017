#include "core/tables/table.hpp"

#include <csv.h>
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <set>

#include "core/arithmetic.hpp"
#include "core/tables/cell.hpp"
#include "core/tables/lines.hpp"
#include "core/text.hpp"

namespace racktwin::core {
namespace {

struct Collected {
  std::vector<Row> rows;
  Row current{1};
  int line = 1;
  int open_quote = 0;  // The line of a row with a quote that is never closed.
};

int filled(const Row& row) { return count_of(row.cells) - static_cast<int>(std::ranges::count(row.cells, "")); }

void take_cell(void* data, std::size_t size, void* state) {
  auto& collected = *static_cast<Collected*>(state);
  const std::string_view cell(static_cast<const char*>(data), size);
  collected.line += static_cast<int>(std::ranges::count(cell, '\n'));
  collected.current.cells.emplace_back(trim(cell));
}

void take_row(int ending, void* state) {
  auto& collected = *static_cast<Collected*>(state);
  if (ending == '\n') ++collected.line;
  const auto& cells = collected.current.cells;
  if (filled(collected.current) > 0 && !cells.front().starts_with('#') && !cells.front().starts_with("```")) {
    Row& row = collected.rows.emplace_back(Row{collected.current.line});
    row.cells.assign(std::move_iterator(collected.current.cells.begin()),
                     std::move_iterator(collected.current.cells.end()));
  }
  collected.current.cells.clear();
  collected.current.line = collected.line;
}

Collected collect(const std::string& text, char separator) {
  constexpr int inside_a_cell = 2;  // libcsv's FIELD_BEGUN, which its header does not name.
  csv_parser parser{};
  csv_init(&parser, CSV_REPALL_NL);
  csv_set_delim(&parser, separator);
  csv_set_blk_size(&parser, 1 << 12);
  Collected collected;
  csv_parse(&parser, text.data(), text.size(), take_cell, take_row, &collected);
  if (parser.quoted != 0 && parser.pstate == inside_a_cell) collected.open_quote = collected.current.line;
  csv_fini(&parser, take_cell, take_row, &collected);
  csv_free(&parser);
  return collected;
}

bool holds_units(const Row& row) {
  return std::ranges::all_of(row.cells,
                             [](const std::string& cell) { return cell.empty() || cell == "-" || is_unit(cell); });
}

void add_units(Row& header, const Row& units) {
  for (int column = 0; column < count_of(header.cells); ++column) {
    const std::string& unit = units.at(column);
    std::string& name = header.cells[column];
    if (!unit.empty() && unit != "-" && !(" " + plain_words(name)).ends_with(" " + plain_words(unit)))
      name += " (" + unit + ")";
  }
}

}  // namespace

const std::string& Row::at(int column) const {
  static const std::string empty;
  return column >= 0 && column < count_of(cells) ? cells[column] : empty;
}

std::vector<Row> parse_rows(const std::string& text, char separator) { return collect(text, separator).rows; }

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
  check_lines(text, file);
  const char separator = detect_separator(text);
  Collected collected = collect(text, separator);
  if (collected.open_quote > 0)
    throw InputError({file, collected.open_quote},
                     "a quote opens in this row and never closes; close it or, if this is JSON, remove what stands "
                     "before its first bracket");
  return {.file = file, .separator = separator, .rows = std::move(collected.rows)};
}

void take_header(Table& table, std::vector<Row>::iterator first) {
  if (first != table.rows.begin() && first != table.rows.end() && holds_units(*first)) ++first;
  const int width = first == table.rows.end() ? 2 : filled(*first);
  for (auto row = table.rows.begin(); row != first; ++row) {
    if (filled(table.header) >= std::max(width, filled(*row)) && holds_units(*row)) {
      add_units(table.header, *row);
    } else if (filled(*row) >= std::min(filled(table.header), width)) {
      table.header = *row;
    }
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

Table table_under_header(const std::string& text, const std::string& file,
                         const std::function<bool(const Row&)>& is_header) {
  Table table = split_table(text, file);
  const auto last = table.rows.begin() + std::min<std::ptrdiff_t>(std::ssize(table.rows), 1000);
  const auto header = std::find_if(table.rows.begin(), last, is_header);
  if (header == last) return {.file = file};
  table.rows.erase(table.rows.begin(), header);
  take_header(table, table.rows.begin() + 1);
  return table;
}

int Table::find(const std::string& name) const {
  const auto found = std::ranges::find(header.cells, plain_words(name), plain_words);
  return found == header.cells.end() ? -1 : static_cast<int>(found - header.cells.begin());
}

int Table::column(const std::string& name) const {
  const int found = find(name);
  if (found >= 0) return found;
  const auto without_unit = [](const std::string& cell) { return plain_words(cell.substr(0, cell.find('('))); };
  if (std::ranges::count(header.cells, plain_words(name), without_unit) == 1)
    return static_cast<int>(std::ranges::find(header.cells, plain_words(name), without_unit) - header.cells.begin());
  throw InputError({file, header.line}, fmt::format("no column is named '{}'; {}", name, suggest(name, header.cells)));
}

void keep_rows(Table& table, const std::string& choice) {
  if (choice.empty() || table.rows.empty()) return;
  const auto equals = choice.find('=');
  if (equals == std::string::npos)
    throw InputError({table.file}, fmt::format("'{}' picks no rows; write it like COLUMN=VALUE", choice));

  const int column = table.column(std::string(trim(choice.substr(0, equals))));
  const std::string wanted = lower(trim(choice.substr(equals + 1)));
  std::erase_if(table.rows, [&](const Row& row) { return lower(row.at(column)) != wanted; });
}

void pick_rows(Table& table, const std::string& choice) {
  const bool had_rows = !table.rows.empty();
  keep_rows(table, choice);
  if (had_rows && table.rows.empty())
    throw InputError({table.file, table.header.line}, fmt::format("no row has {}; check the value", choice));
}

std::string plain_words(const std::string& header) {
  std::string plain = lower(header);
  for (const char* micro : {"\u00b5", "\u03bc"}) {
    if (contains(plain, micro)) plain = replace_all(plain, micro, "u");
  }
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return std::isalnum(letter) == 0; }, ' ');
  return join(words(plain), " ");
}

std::string csv_line(const std::vector<std::string>& cells) {
  std::vector<std::string> written;
  for (std::string cell : cells) {
    if (!cell.empty() && contains("=+-@\t\r", cell.substr(0, 1)) && !to_number(cell)) cell.insert(0, "'");
    if (cell.find_first_of(",;\t\"\r\n") != std::string::npos) {
      std::string quoted(2 * cell.size() + 2, ' ');
      quoted.resize(csv_write(quoted.data(), quoted.size(), cell.data(), cell.size()));
      cell = std::move(quoted);
    }
    written.push_back(cell);
  }
  return join(written, ",") + "\n";
}

}  // namespace racktwin::core
