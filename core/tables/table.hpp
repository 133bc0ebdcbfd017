#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/error.hpp"

namespace racktwin::core {

struct Row {
  int line = 0;
  std::vector<std::string> cells;

  /// Empty where the row is short.
  [[nodiscard]] const std::string& at(int column) const;
};

/// Delimited text as spreadsheets save it: comma, semicolon, tab or bar, without empty rows and `#` comments.
struct Table {
  std::string file;
  char separator = ',';
  Row header;
  std::vector<Row> rows;

  /// The column whose header is `name`, whatever its case and punctuation, or -1.
  [[nodiscard]] int find(const std::string& name) const;
  /// As `find`, but `name` may leave out a unit in brackets, and a missing column is an InputError.
  [[nodiscard]] int column(const std::string& name) const;
  /// The column's numbers, with nothing for a missing value. The decimal mark is settled over the whole column.
  [[nodiscard]] std::vector<std::optional<double>> numbers(int column) const;
  /// As `numbers`, for a column that should hold whole ones, where 1,480 can only have a thousands mark.
  [[nodiscard]] std::vector<std::optional<double>> counts(int column) const;
  /// Takes the unit out of cells such as "412 g/kWh" and "$52.10", and returns it. Two units are an InputError.
  [[nodiscard]] std::string take_unit(int column);
};

[[nodiscard]] std::vector<Row> parse_rows(const std::string& text, char separator);
[[nodiscard]] char detect_separator(const std::string& text);

/// The rows below the first one that `is_header`. Without one among the first thousand, the table is empty.
[[nodiscard]] Table table_under_header(const std::string& text, const std::string& file,
                                       const std::function<bool(const Row&)>& is_header);

/// Splits `text` into rows, and leaves them all in `rows`.
[[nodiscard]] Table split_table(const std::string& text, const std::string& file);
/// Keeps the rows from `first`, and takes the last full row above it as the header, so that titles and notes are
/// passed over. A row of units joins the header, and a last row of totals is dropped.
void take_header(Table& table, std::vector<Row>::iterator first);

/// Keeps the rows that `choice`, as in "phase=train", picks; all if it is empty.
void keep_rows(Table& table, const std::string& choice);
/// The same, but it throws an InputError if none is left.
void pick_rows(Table& table, const std::string& choice);

/// Lower case, with each run of other characters as one space: "Carbon_Intensity (g)" gives "carbon intensity g".
[[nodiscard]] std::string plain_words(const std::string& header);

/// One CSV line. A cell that a spreadsheet would run as a formula gets a leading apostrophe.
[[nodiscard]] std::string csv_line(const std::vector<std::string>& cells);

}  // namespace racktwin::core
