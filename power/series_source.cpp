#include "power/series_source.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <tuple>

#include "core/files/file.hpp"
#include "core/settings/catalog.hpp"
#include "core/text.hpp"

namespace racktwin::power {
namespace {

using core::Node;

bool names_a_file(const Node& scalar) {
  const auto dot = scalar.text.rfind('.');
  const bool has_extension = dot != std::string::npos && dot + 1 < scalar.text.size() &&
                             scalar.text.find_first_not_of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ",
                                                           dot + 1) == std::string::npos;
  std::error_code unreadable;
  return has_extension || std::filesystem::exists(core::beside(scalar.where.file, scalar.text), unreadable);
}

void from_short_form(Node& node, const std::string& catalog_kind, const std::string& value_key) {
  if (node.kind == Node::Kind::scalar) node.put("preset", Node::scalar(node.text, node.where));
  if (node.find("preset") == nullptr) return;
  const Node named = *node.find("preset");
  if (core::catalog::has(catalog_kind, named.text)) return;
  const bool is_value = !value_key.empty() && core::contains("0123456789.-+$\xE2\xC2", named.text.substr(0, 1));
  if (!names_a_file(named) && !is_value) return;
  node.erase("preset");
  const std::string key = names_a_file(named) ? "file" : value_key;
  if (node.find(key) == nullptr) node.put(key, named);
}

std::string headers_of(const core::Table& table, const std::vector<int>& columns) {
  core::Names headers;
  for (const int column : columns) headers.push_back("'" + table.header.at(column) + "'");
  return core::alternatives(headers);
}

[[noreturn]] void ask_for_column(const core::TimedTable& timed, const std::string& what,
                                 const std::vector<int>& columns) {
  throw core::InputError({timed.table.file, timed.table.header.line},
                         fmt::format("it is not clear which column holds the {}; set column to {}", what,
                                     headers_of(timed.table, columns)));
}

}  // namespace

void declare_source(core::Settings& settings, SeriesSource& source, const std::string& catalog_kind,
                    const std::string& value_key) {
  settings.normalise = [=](Node& node) {
    from_short_form(node, catalog_kind, value_key);
    // Figures of the user's own take nothing from the default preset.
    const bool stands_alone =
        node.find("file") != nullptr || node.find(value_key) != nullptr || node.find("mean_c") != nullptr;
    if (stands_alone && node.find("preset") == nullptr && node.find("name") == nullptr)
      node.put("name", Node::scalar("custom"));
  };
  settings.add("file", source.file, "A series, which takes the place of the other figures here.");
  settings.add("column", source.hints.column, "The header of the file's values.");
  settings.add("rows", source.hints.rows, "Only those with this cell, as in SettlementPoint=HB_NORTH.");
  settings.add("unit", source.hints.unit, "Of those values, where the header does not say.");
  settings.custom("time_zone", "Of times without an offset, as in Europe/Berlin or +01:00.",
                  [&source](Node& node, core::Reader&) {
                    std::ignore = core::wall_clock_at({}, source.hints.time_zone = core::Reader::text(node));
                  });
  settings.add("date_order", source.hints.date_order, "For dates like 01/02/2024, where the file does not settle it.");
}

core::TimedTable parse_series_table(const std::string& text, const std::string& file, const core::SeriesHints& hints) {
  core::TimedTable timed = core::parse_timed_table(text, file, hints);
  if (!timed.has_unclear_zone) return timed;
  throw core::InputError({file, timed.table.header.line},
                         "its times are local, and the header does not settle their zone; set time_zone, as in "
                         "America/New_York, or -05:00 for a clock without summer time");
}

int find_column(const core::TimedTable& timed, const ColumnWords& words) {
  std::vector<int> best;
  int best_score = 0;
  for (const int column : timed.figure_columns()) {
    const std::string header = " " + core::plain_words(timed.table.header.at(column));
    const auto has = [&](const core::Names& list) {
      return std::ranges::any_of(list, [&](const std::string& word) { return core::contains(header, " " + word); }) ? 1
                                                                                                                    : 0;
    };
    const int score = has(words.subject) * (3 + has(words.preferred) - 2 * has(words.avoided));
    if (score > best_score) best.clear();
    if (score >= std::max(best_score, 1)) best.push_back(column);
    best_score = std::max(best_score, score);
  }
  if (best.size() > 1) ask_for_column(timed, words.what, best);
  return best.empty() ? -1 : best.front();
}

int choose_column(const core::TimedTable& timed, const core::SeriesHints& hints, const ColumnWords& words) {
  if (!hints.column.empty()) return timed.table.column(hints.column);
  if (const int column = find_column(timed, words); column >= 0) return column;
  const auto columns = timed.numeric_columns();
  if (columns.empty()) {
    throw core::InputError({timed.table.file, timed.table.header.line},
                           fmt::format("has times and no numbers beside them; add a column with the {}", words.what));
  }
  if (columns.size() != 1) ask_for_column(timed, words.what, columns);
  return columns.front();
}

void refuse_unit(const core::TimedTable& timed, int column, const std::string& in_cells) {
  throw core::InputError(
      {timed.table.file, timed.table.header.line},
      fmt::format("the cells under '{}' are in {}, which does not suit the column or its stated unit; "
                  "name the right unit once",
                  timed.table.header.at(column), in_cells));
}

void check_range(const core::TimedTable& timed, int column, double lowest, double highest) {
  const auto values = timed.table.numbers(column);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!values[i] || (*values[i] >= lowest && *values[i] <= highest)) continue;
    throw core::InputError(
        {timed.table.file, timed.table.rows[i].line},
        fmt::format("{} under '{}' is not from {:.4g} to {:.4g}; leave a missing value empty, or set the unit",
                    *values[i], timed.table.header.at(column), lowest, highest));
  }
}

}  // namespace racktwin::power
