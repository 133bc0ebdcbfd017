#pragma once

#include <string>
#include <vector>

#include "racktwin/scenario.hpp"

namespace racktwin {

struct ReconcileOptions {
  std::vector<std::string> files;  // Telemetry, logs, or the address of a Prometheus server.
  std::string from;                // These two are the range to ask that for.
  std::string to;
  std::string meter;  // What a power that does not say is of: site, it, nodes, node or gpu.

  // For tables that do not say.
  std::string column;
  std::string rows;  // As in "phase=train".
  std::string unit;
  std::string time_zone;
  std::string date_order;

  std::string profile;  // If given, the gaps are fitted and written here.
  std::string page;     // If given, an HTML page is written here.
  bool overwrites = false;
};

struct MeasureError {
  std::string name;
  std::string unit;
  int points = 0;
  double measured = 0;  // These two are means.
  double simulated = 0;
  double error = 0;  // The mean of the points' relative errors.
};

struct Reconciliation {
  std::string verdict;
  std::vector<MeasureError> measures;  // After the fit, if there was one.
  std::vector<std::string> remarks;    // The findings, and what the fit gained.
  std::vector<std::string> warnings;
  std::string json;  // What `reconcile --json` prints.
};

/// Runs the scenario, and sets it beside what was measured.
[[nodiscard]] RACKTWIN_API Reconciliation reconcile(const Scenario& scenario, const ReconcileOptions& options);

}  // namespace racktwin
