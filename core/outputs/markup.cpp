#include "core/outputs/markup.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <vector>

#include "core/tables/table.hpp"

namespace racktwin::core {

Html escaped(std::string_view text) {
  Html html;
  for (const char letter : text) {
    html.markup += std::string_view("&<>\"'").find(letter) != std::string::npos
                       ? fmt::format("&#{};", static_cast<int>(letter))
                       : std::string(1, letter);
  }
  return html;
}

Html tag(const std::string& opening, const Html& content) {
  return {fmt::format("<{}>{}</{}>\n", opening, content.markup, opening.substr(0, opening.find(' ')))};
}

Html tag(const std::string& opening, std::string_view text) { return tag(opening, escaped(text)); }

std::string csv_of(const Json& rows) {
  std::vector<std::string> columns;
  for (const Json& row : rows) {
    for (const auto& [key, value] : row.items()) {
      if (std::ranges::find(columns, key) == columns.end()) columns.push_back(key);
    }
  }

  std::string table = csv_line(columns);
  for (const Json& row : rows) {
    std::vector<std::string> cells;
    for (const std::string& column : columns) {
      const Json value = row.value(column, Json(""));
      cells.push_back(value.is_string()         ? value.get<std::string>()
                      : value.is_number_float() ? fmt::format("{:.10g}", value.get<double>())
                                                : value.dump());
    }
    table += csv_line(cells);
  }
  return table;
}

}  // namespace racktwin::core
