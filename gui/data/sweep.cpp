#include "gui/data/sweep.hpp"

#include <QFileInfo>
#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <numeric>
#include <string>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/file.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "gui/data/columns.hpp"
#include "gui/data/wording.hpp"
#include "plan/pareto.hpp"

namespace racktwin::gui {
namespace {

/// By most of its cells, so that a damaged one among numbers is reported and not taken for text.
bool holds_text(const core::Table& table, int column) {
  int balance = 0;
  for (std::size_t row = 0; row < table.rows.size() && std::abs(balance) < 20; ++row) {
    const std::string& cell = table.rows[row].at(column);
    if (!cell.empty())
      balance += cell.find_first_not_of("0123456789+-.,eE' \u2212\u202f") == std::string::npos ? -1 : 1;
  }
  return balance > 0 || table.header.at(column).ends_with("name");
}

void read_verdict(const std::string& file, Sweep& sweep) {
  const core::Json plan = core::parse_json(core::read_text(file), file);
  if (!plan.contains("verdict") || !plan["verdict"].is_string())
    throw core::InputError({file}, "is damaged: it has no verdict; run the plan again");
  sweep.verdict = qt(plan["verdict"]);
  for (const core::Json& reason : plan.value("reasons", core::Json::array())) sweep.reasons.push_back(qt(reason));
}

Sweep::Column read_column(const core::Table& table, int index, bool is_input, bool is_text) {
  Sweep::Column column{cell_text(table.header.at(index)), is_input};
  // "2,4" under a varied key is a list as likely as a number, so only a plain number counts there.
  const auto is_number = [&](const core::Row& row) { return row.at(index).empty() || core::to_number(row.at(index)); };
  if (!is_text && (is_input ? std::ranges::all_of(table.rows, is_number) : !holds_text(table, index))) {
    column.values = numbers_in(table, index);
    return column;
  }
  Labels labels;
  for (const core::Row& row : table.rows)
    column.values.push_back(row.at(index).empty() ? absent : labels.number_of(row.at(index)));
  column.labels = labels.all();
  return column;
}

/// By its key, its label, or the end of its key.
const Sweep::Column& column_called(const Sweep& sweep, const QString& name) {
  std::vector<std::string> keys;
  for (const bool by_ending : {false, true}) {
    for (const Sweep::Column& column : sweep.columns) {
      if (by_ending ? column.key.endsWith("." + name, Qt::CaseInsensitive)
                    : column.key == name || label_of(column.key).compare(name, Qt::CaseInsensitive) == 0)
        return column;
      if (by_ending) keys.push_back(column.key.toStdString());
    }
  }
  throw core::ValueError("no column is named '" + name.toStdString() + "'; " + core::suggest(name.toStdString(), keys));
}

std::function<bool(int)> comparison_of(const Sweep::Column& column, const QString& sign, const QString& limit) {
  if (!column.labels.isEmpty()) {
    if (sign != "=" && sign != "!=")
      throw core::ValueError(column.key.toStdString() + " holds text; compare it with = or !=");
    return [&column, sign, limit](int row) {
      return (column.text(row).compare(limit, Qt::CaseInsensitive) == 0) == (sign == u"=");
    };
  }
  const double bound = parse_figure(column.key, limit);
  const bool below = sign.contains('<') || sign == "!=";
  const bool above = sign.contains('>') || sign == "!=";
  const bool equal = sign.contains('=') && sign != "!=";
  return [&column, bound, below, above, equal](int row) {
    const double value = column.values[row];
    return std::abs(value - bound) <= 1e-12 * std::abs(bound) ? equal
                                                              : (value < bound && below) || (value > bound && above);
  };
}

}  // namespace

QString Sweep::Column::text(int row) const {
  if (std::isnan(values[row])) return {};
  if (!labels.isEmpty()) return labels[static_cast<int>(values[row])];
  return is_input ? exact(values[row]) : spoken(key, values[row]);
}

int Sweep::find(const QString& key) const {
  const auto found = std::ranges::find(columns, key, &Column::key);
  return found == columns.end() ? -1 : static_cast<int>(found - columns.begin());
}

QString Sweep::title_of(const Column& column) const {
  const QString ending = column.key.section('.', -1);
  const auto shares_it = [&](const Column& other) { return other.is_input && other.key.section('.', -1) == ending; };
  return column.is_input && std::ranges::count_if(columns, shares_it) == 1 ? ending : label_of(column.key);
}

QString Sweep::describe(int row) const {
  QStringList parts;
  for (const Column& column : columns) {
    if (column.is_input && !std::isnan(column.values[row])) parts.push_back(title_of(column) + "=" + column.text(row));
  }
  return parts.join(", ");
}

Sweep read_sweep(const QString& file) {
  Sweep sweep{file};
  const QFileInfo table_file(file);
  if (const QString plan = table_file.path() + "/plan.json";
      table_file.fileName() == "results.csv" && QFileInfo::exists(plan)) {
    read_verdict(plan.toStdString(), sweep);
    if (!table_file.exists()) return sweep;
  }
  core::Table table = core::split_table(core::read_text(file.toStdString()), file.toStdString());
  const auto header = std::ranges::find_if(table.rows, [](const core::Row& row) {
    return std::ranges::any_of(row.cells, [](const std::string& cell) { return core::lower(cell) == "status"; });
  });
  if (header == table.rows.end())
    throw core::InputError({table.file},
                           "has no `status` column; open the results.csv that `racktwin sweep` or `plan` wrote");
  table.rows.erase(table.rows.begin(), header);
  core::take_header(table, table.rows.begin() + 1);
  sweep.rows = core::count_of(table.rows);
  sweep.status = table.column("status");
  sweep.reason = table.find("reason");
  for (core::Row& row : table.rows) {
    if (row.at(sweep.status).empty())
      throw core::InputError({table.file, row.line}, "this row has no status; remove it, or run the sweep again");
    row.cells[sweep.status] = core::lower(row.at(sweep.status));
  }
  for (std::string& key : table.header.cells) key = core::lower(key);
  for (int index = 0; index < core::count_of(table.header.cells); ++index)
    sweep.columns.push_back(
        read_column(table, index, index < sweep.status, index == sweep.status || index == sweep.reason));
  return sweep;
}

std::vector<int> rows_matching(const Sweep& sweep, const QString& filter) {
  static const QRegularExpression comparison(R"(^\s*(.*?)\s*(<=|>=|!=|<|>|=)\s*(.*?)\s*$)");
  // A comma before three digits groups thousands.
  static const QRegularExpression grouping(R"((?<=\d),(?=\d{3}\b))");
  std::vector<int> rows(sweep.rows);
  std::iota(rows.begin(), rows.end(), 0);
  for (const QString& term : QString(filter).remove(grouping).split(',', Qt::SkipEmptyParts)) {
    if (const auto match = comparison.match(term); match.hasMatch()) {
      const Sweep::Column& column = column_called(sweep, match.captured(1));
      if (!match.captured(3).isEmpty())
        std::erase_if(rows, std::not_fn(comparison_of(column, match.captured(2), match.captured(3))));
      continue;
    }
    for (const QString& word : term.split(' ', Qt::SkipEmptyParts)) {
      std::erase_if(rows, [&](int row) {
        return std::ranges::none_of(sweep.columns, [&](const Sweep::Column& column) {
          return (column.is_input || column.key == u"status" || column.key == u"reason") &&
                 column.text(row).contains(word, Qt::CaseInsensitive);
        });
      });
    }
  }
  return rows;
}

std::vector<int> front_of(const Sweep& sweep, const std::vector<int>& rows, Objective x, Objective y) {
  const auto cost = [&](Objective objective, int row) {
    return sweep.columns[objective.column].values[row] * (objective.is_higher_better ? -1 : 1);
  };
  std::vector<int> candidates;
  std::vector<std::vector<double>> points;
  for (const int row : rows) {
    if (!sweep.is_ok(row) || std::isnan(cost(x, row)) || std::isnan(cost(y, row))) continue;
    candidates.push_back(row);
    points.push_back({cost(x, row), cost(y, row)});
  }
  std::vector<int> front = plan::pareto_front(points);
  for (int& position : front) position = candidates[position];
  std::ranges::stable_sort(front, {}, [&](int row) { return cost(x, row); });
  return front;
}

}  // namespace racktwin::gui
