#include "topology/hall/rack_table.hpp"

#include <fmt/core.h>

#include <initializer_list>
#include <map>

#include "core/error.hpp"
#include "core/files/file.hpp"
#include "core/tables/cell.hpp"
#include "core/tables/table.hpp"
#include "core/text.hpp"

namespace racktwin::topology {
namespace {

int first_column_of(const core::Table& table, std::initializer_list<const char*> headers) {
  for (const char* header : headers) {
    if (const int column = table.find(header); column >= 0) return column;
  }
  return -1;
}

int name_column(const core::Table& table) {
  return first_column_of(table, {"name", "device", "hostname", "host", "node"});
}

/// Spreadsheets show a unit as 12, 12.0, 12,0 or U12. NetBox's half units go to the one that they start in.
std::optional<int> unit_in(const std::string& cell, const core::Location& where) {
  if (core::is_missing(cell)) return std::nullopt;
  const auto unit =
      core::to_number(core::trim(core::replace_all(core::replace_all(core::lower(cell), "u", ""), ",", ".")));
  if (!unit || *unit < 1 || *unit > 100)
    throw core::InputError(
        where, fmt::format("'{}' is no position in a rack; give a unit from 1 to 100, or leave it empty", cell));
  return static_cast<int>(*unit);
}

}  // namespace

RackTable read_rack_table(const std::string& path) {
  const core::Table table = core::table_under_header(core::read_text(path), path, [](const core::Row& row) {
    const core::Table header{.header = row};
    return name_column(header) >= 0 && header.find("rack") >= 0;
  });
  if (table.rows.empty())
    throw core::InputError({path}, "is no table of devices; it needs rows under the columns name and rack");

  const auto cells_of = [](int column) {
    return
        [column](const core::Row& row) { return column < 0 || core::is_missing(row.at(column)) ? "" : row.at(column); };
  };
  const auto name = cells_of(name_column(table));
  const auto rack = cells_of(table.find("rack"));
  const auto place = cells_of(first_column_of(table, {"row", "location"}));
  const auto role = cells_of(first_column_of(table, {"role", "device role", "kind"}));
  const auto position = cells_of(first_column_of(table, {"position", "position u", "unit", "u"}));

  RackTable read{path};
  std::map<std::string, int> lines;
  for (const core::Row& row : table.rows) {
    if (name(row).empty() || rack(row).empty()) continue;
    if (const auto [first, is_new] = lines.emplace(core::lower(name(row)), row.line); !is_new)
      throw core::InputError({path, row.line},
                             fmt::format("{} is also on line {}; remove one", name(row), first->second));
    read.devices.push_back(
        {name(row), rack(row), place(row), role(row), unit_in(position(row), {path, row.line}), row.line});
  }
  return read;
}

}  // namespace racktwin::topology
