#pragma once

#include <QString>
#include <QStringList>
#include <utility>
#include <vector>

#include "gui/data/fabric/wiring.hpp"

namespace racktwin::gui {

/// A pool's links.csv, laid over its wiring.
struct FabricLoads {
  /// One direction of a cable or, under adaptive routing, of all the cables that share a load.
  struct Link {
    QString name;
    QString tier;
    double capacity = 0;  // Bytes a second.
    std::vector<int> cables;
  };
  struct Load {
    int link = 0;
    double rate = 0;  // Bytes a second, over a whole step.
    double utilization = 0;
    int job = 0;  // What puts most on it.
    int traffic = 0;
  };
  /// The jobs that run at one time.
  struct Period {
    QString name;
    std::vector<Load> loads;    // The hottest first.
    std::vector<int> by_cable;  // The load of its busier direction, or -1.

    [[nodiscard]] double utilization(int load) const { return load < 0 ? 0 : loads[load].utilization; }
    [[nodiscard]] double hottest() const { return loads.empty() ? 0 : loads.front().utilization; }
  };

  Wiring wiring;
  std::vector<int> pod_starts;
  std::vector<Link> links;
  QStringList jobs;
  QStringList traffic;
  std::vector<std::vector<Load>> by_job;
  std::vector<std::pair<double, double>> spans_s;  // Of each job's run.
  std::vector<Period> periods;                     // At least one; the hottest first.

  [[nodiscard]] std::vector<int> jobs_at(double time_s) const;
  [[nodiscard]] Period period_of(const std::vector<int>& running) const;
};

/// By pool.
[[nodiscard]] std::vector<FabricLoads> read_fabrics(const Result& result);

}  // namespace racktwin::gui
