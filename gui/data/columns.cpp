#include "gui/data/columns.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "core/file.hpp"
#include "core/text.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {

void read_in_stretches(const std::string& file, const std::function<void(const core::Table&)>& use) {
  constexpr std::size_t stretch = 1 << 20;
  const std::string text = core::read_text(file, gibibyte);
  core::Table table{.file = file, .separator = core::detect_separator(text)};
  int lines_before = 0;
  for (std::size_t from = 0, to = 0; from < text.size(); from = to) {
    for (bool is_quoted = false; to < text.size() && (is_quoted || to < from + stretch || text[to - 1] != '\n'); ++to)
      is_quoted = is_quoted != (text[to] == '"');
    const std::string part = text.substr(from, to - from);
    // A job's name may start with #, which the table reader takes for a comment.
    table.rows = core::parse_rows(core::replace_all("\n" + part, "\n#", "\n'#").substr(1), table.separator);
    for (core::Row& row : table.rows) row.line += lines_before;
    lines_before += static_cast<int>(std::ranges::count(part, '\n'));
    if (table.header.cells.empty() && !table.rows.empty()) {
      table.header = table.rows.front();
      table.rows.erase(table.rows.begin());
    }
    for (const core::Row& row : table.rows) {
      if (row.cells.size() != table.header.cells.size())
        throw core::InputError({file, row.line},
                               "this row does not have as many cells as the header; run the scenario again");
    }
    use(table);
  }
  if (table.header.cells.empty()) throw core::InputError({file}, "is empty; run the scenario again");
}

std::vector<double> numbers_in(const core::Table& table, int column) {
  std::vector<double> numbers;
  numbers.reserve(table.rows.size());
  // As racktwin writes them. Only a column that a spreadsheet has respelled needs the slower reading below.
  for (std::size_t row = 0; table.separator == ',' && row < table.rows.size(); ++row) {
    const std::string& cell = table.rows[row].at(column);
    const std::optional<double> number = cell.empty() ? absent : core::to_number(cell);
    if (!number) break;
    numbers.push_back(*number);
  }
  if (numbers.size() == table.rows.size()) return numbers;
  numbers.clear();
  for (const auto& number : table.numbers(column)) numbers.push_back(number.value_or(absent));
  return numbers;
}

void append_numbers(const core::Table& table, const std::string& name, std::vector<double>& numbers,
                    bool may_be_empty) {
  const std::vector<double> read = numbers_in(table, table.column(name));
  const auto empty = std::ranges::find_if(read, [](double number) { return std::isnan(number); });
  if (empty != read.end() && !may_be_empty)
    throw core::InputError({table.file, table.rows[empty - read.begin()].line},
                           "this row has no " + name + "; run the scenario again");
  numbers.insert(numbers.end(), read.begin(), read.end());
}

void check_in_order(const std::string& file, const std::vector<double>& times) {
  if (!std::ranges::is_sorted(times))
    throw core::InputError({file}, "its rows are not in the order of time; sort them, or run the scenario again");
}

QString cell_text(const std::string& cell) {
  return qt(cell.size() > 1 && cell[0] == '\'' && core::contains("=+-@#", cell.substr(1, 1)) ? cell.substr(1) : cell);
}

int Labels::number_of(const std::string& cell) {
  const auto [entry, is_new] = numbers_.try_emplace(cell, static_cast<int>(all_.size()));
  if (is_new) all_.push_back(cell_text(cell));
  return entry->second;
}

}  // namespace racktwin::gui
