#pragma once

#include <fmt/core.h>

#include <functional>
#include <string>

#include "calibrate/cells.hpp"
#include "calibrate/validation/measurement.hpp"

namespace racktwin::calibrate {

/// One row on its way to being a Measurement.
struct RowReader {
  Cells& cells;
  std::size_t row;
  const std::string& file;
  Measurement made;
  bool is_empty = false;

  [[nodiscard]] std::string text(const std::string& column) const { return cells.text(row, column); }
  [[nodiscard]] std::string needed(const std::string& column) const {
    if (text(column).empty())
      throw core::ValueError(fmt::format("this row has no {}; fill it in, or remove the row", column));
    return text(column);
  }
  void set(const std::string& key, const std::string& value) {
    core::assign(made.scenario, key, core::Node::scalar(value, {file}));
  }
  void set(const std::string& key, int value) { set(key, std::to_string(value)); }
  void set_if_given(const std::string& key, const std::string& column) {
    if (!text(column).empty()) set(key, text(column));
  }

  /// One node has no use for the row's network.
  void set_cluster(int nodes) {
    set("cluster.nodes", nodes);
    set("cluster.node.gpu", needed("gpu"));
    const bool has_fabric = nodes > 1 && cells.optional(row, "nics_per_node").value_or(0) > 0;
    for (const std::string& change : cells.hardware(row)) {
      if (has_fabric || change.starts_with("cluster.node.gpus=")) core::assign(made.scenario, change);
    }
    if (has_fabric) set_if_given("fabric.technology", "fabric");
    if (cells.optional(row, "power_cap_w"))
      set("cluster.power_cap", fmt::format("{} W", cells.positive(row, "power_cap_w")));
  }
};

/// The figure at this dotted key of the first job's summary.
[[nodiscard]] std::function<Predicted(const sim::Scenario&)> figure_of_job(const std::string& key);

/// One replica, which is sent one batch or more than it can take.
void read_served(RowReader& in);
/// A deployment under clients or a rate. It measures nothing if the row leaves the figure empty.
void read_next_token(RowReader& in);
void read_first_token(RowReader& in);
void read_served_tokens(RowReader& in);
void read_served_watts(RowReader& in);
void read_rollout(RowReader& in);

}  // namespace racktwin::calibrate
