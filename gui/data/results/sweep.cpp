#include "gui/data/results/sweep.hpp"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include "core/arithmetic.hpp"
#include "core/files/file.hpp"
#include "core/json.hpp"
#include "core/text.hpp"
#include "gui/data/columns.hpp"
#include "gui/data/wording.hpp"
#include "sim/figures/figure.hpp"

namespace racktwin::gui {
namespace {

/// By its unit, else by most of its cells, so that a damaged one among numbers is reported and not taken for text.
bool holds_text(const core::Table& table, int column) {
  const QString key = qt(table.header.at(column));
  const sim::Figure* declared = sim::figure_named(table.header.at(column));
  if (declared != nullptr && declared->measure != sim::Measure::plain) return false;
  if (key.contains(QRegularExpression("_(s|kwh|kw|kg|bytes)$"))) return false;
  int balance = 0;
  for (std::size_t row = 0; row < table.rows.size() && std::abs(balance) < 20; ++row) {
    const std::string& cell = table.rows[row].at(column);
    if (!cell.empty())
      balance += cell.find_first_not_of("0123456789+-.,eE' \u2212\u202f") == std::string::npos ? -1 : 1;
  }
  return balance > 0 || table.header.at(column).ends_with("name");
}

void read_plan(const std::string& file, Sweep& sweep) {
  const core::Json plan = core::parse_json(core::read_text(file), file);
  try {
    sweep.verdict = qt(plan.at("verdict"));
    for (const core::Json& reason : plan.value("reasons", core::Json::array())) sweep.reasons.push_back(qt(reason));
    if (plan.contains("stages")) sweep.growth = growth_of(plan);
    if (plan.contains("purchase") && !plan.at("front").empty()) sweep.purchase = std::make_shared<core::Json>(plan);
  } catch (const std::exception&) {
    throw core::InputError({file}, "is not a plan that racktwin wrote; run the plan again");
  }
}

/// Gathers one column from the stretches of its table.
class ColumnReader {
 public:
  ColumnReader(const core::Table& table, int index, bool is_input)
      : index_(index), column_{cell_text(core::lower(table.header.at(index))), is_input} {
    if (column_.is_input || column_.key == "status" || column_.key == "reason") is_text_ = true;
  }

  void read(const core::Table& table) {
    if (!is_text_ && std::ranges::any_of(table.rows, [&](const core::Row& row) { return !row.at(index_).empty(); }))
      is_text_ = holds_text(table, index_);
    if (!is_text_.value_or(false)) {
      const std::vector<double> numbers = numbers_in(table, index_);
      column_.values.insert(column_.values.end(), numbers.begin(), numbers.end());
      return;
    }
    const bool is_status = column_.key == "status";
    for (const core::Row& row : table.rows) {
      const std::string& cell = row.at(index_);
      if (is_status && cell.empty())
        throw core::InputError({table.file, row.line}, "this row has no status; remove it, or run the sweep again");
      column_.values.push_back(cell.empty() ? absent : labels_.number_of(is_status ? core::lower(cell) : cell));
    }
  }

  Sweep::Column finish() {
    // "2,4" under a varied key is a list as likely as a number, so only plain numbers count there.
    std::vector<double> numbers;
    for (const QString& label : labels_.all()) numbers.push_back(core::to_number(label.toStdString()).value_or(absent));
    if (!column_.is_input || std::ranges::any_of(numbers, [](double number) { return std::isnan(number); })) {
      column_.labels = labels_.all();
    } else {
      for (double& value : column_.values) value = std::isnan(value) ? absent : numbers[static_cast<int>(value)];
    }
    return std::move(column_);
  }

 private:
  int index_;
  Sweep::Column column_;
  std::optional<bool> is_text_;  // Unknown while every cell has been empty.
  Labels labels_;
};

}  // namespace

QString Sweep::Column::text(int row) const {
  if (std::isnan(values[row])) return {};
  if (!labels.isEmpty()) return labels[static_cast<int>(values[row])];
  return is_input ? exact(values[row]) : spoken(key, values[row]);
}

QString Sweep::name() const {
  const QFileInfo table(file);
  return table.fileName() == "results.csv" ? table.dir().dirName() : table.fileName();
}

QString Sweep::own_folder() const {
  if (QFileInfo(file).fileName() == "results.csv") return QFileInfo(file).absolutePath();
  throw core::ValueError("this needs the results.csv in a sweep's own folder; open that folder");
}

int Sweep::find(const QString& key) const {
  if (key.isEmpty()) return -1;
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
    read_plan(plan.toStdString(), sweep);
    if (sweep.growth) return sweep;
  }
  std::vector<ColumnReader> readers;
  read_in_stretches(file.toStdString(), "status", [&](const core::Table& table) {
    if (readers.empty()) sweep.status = table.column("status");
    for (int index = core::count_of(readers); index < core::count_of(table.header.cells); ++index)
      readers.emplace_back(table, index, index < sweep.status);
    for (ColumnReader& reader : readers) reader.read(table);
    sweep.rows += core::count_of(table.rows);
  });
  for (ColumnReader& reader : readers) sweep.columns.push_back(reader.finish());
  sweep.reason = sweep.find("reason");
  return sweep;
}

}  // namespace racktwin::gui
