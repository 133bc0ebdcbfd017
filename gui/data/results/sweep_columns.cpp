#include "gui/data/results/sweep_columns.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "core/arithmetic.hpp"
#include "gui/data/wording.hpp"
#include "plan/batch/figures.hpp"

namespace racktwin::gui {
namespace {

bool is_given(double value) { return !std::isnan(value); }

bool has_values(const Sweep::Column& column) { return std::ranges::any_of(column.values, is_given); }

bool varies(const Sweep::Column& column) {
  const auto first = std::ranges::find_if(column.values, is_given);
  return std::any_of(first, column.values.end(), [&](double value) { return is_given(value) && value != *first; });
}

}  // namespace

std::vector<int> ordered_columns(const Sweep& sweep, bool all) {
  std::vector<int> columns = core::sequence(sweep.status);
  for (const sim::Figure& headline : sim::headlines()) {
    if (const int column = sweep.find(qt(headline.key)); column > sweep.status && has_values(sweep.columns[column]))
      columns.push_back(column);
  }
  for (int column = sweep.status + 1; all && column < core::count_of(sweep.columns); ++column) {
    if (column != sweep.reason && std::ranges::count(columns, column) == 0 && has_values(sweep.columns[column]))
      columns.push_back(column);
  }
  return columns;
}

std::array<int, 2> usual_axes(const Sweep& sweep) {
  const std::vector<int> columns = ordered_columns(sweep, true);
  std::vector<int> goals;
  for (const char* key : {sweep.purchase ? "plan.npv" : "duration_s", "plan.cost", "cost.total"})
    goals.push_back(sweep.find(key));
  std::ranges::copy_if(columns, std::back_inserter(goals), [&](int column) {
    return !sweep.columns[column].is_input && sweep.columns[column].labels.isEmpty();
  });
  std::erase_if(goals, [&](int column) { return column < 0 || !varies(sweep.columns[column]); });
  const int x = goals.empty() ? columns.front() : goals.front();
  std::erase(goals, x);
  return {x, goals.empty() ? columns.back() : goals.front()};
}

bool is_higher_better(const QString& key) {
  const auto headline = std::ranges::find(sim::headlines(), key.toStdString(), &sim::Figure::key);
  return headline != sim::headlines().end() ? headline->better == sim::Figure::Better::higher : key.endsWith("_per_s");
}

std::vector<int> table_columns(const Sweep& sweep, std::array<int, 2> axes, bool all) {
  std::vector<int> columns = core::sequence(sweep.status + 1);
  const auto add = [&](int column) {
    if (std::ranges::count(columns, column) == 0) columns.push_back(column);
  };
  std::ranges::for_each(axes, add);
  if (sweep.reason >= 0 && has_values(sweep.columns[sweep.reason])) add(sweep.reason);
  for (const int column : ordered_columns(sweep, all)) {
    if (all || sweep.rows == 1 || varies(sweep.columns[column])) add(column);
  }
  return columns;
}

}  // namespace racktwin::gui
