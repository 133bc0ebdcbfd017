#pragma once

#include <QString>
#include <vector>

#include "gui/data/results/result.hpp"

namespace racktwin::gui {

/// What is plugged into what, as `racktwin fabric --export` prints it.
struct Wiring {
  struct Device {
    QString name;
    int row = 0;                 // 0 is a node, 1 a leaf, and so on.
    int position = 0;            // In its row.
    std::vector<int> up;         // Cables. A node's are in the order of its NICs.
    bool is_other_host = false;  // An import lists it, and it is none of the cluster's nodes.
  };
  struct Cable {
    int lower = 0;
    int upper = 0;
    double gigabits = 0;  // 0 is dead.
  };
  struct Row {
    QString kind;  // "node", "leaf", "spine".
    std::vector<int> devices;
  };

  std::vector<Device> devices;
  std::vector<Cable> cables;
  std::vector<Row> rows;
  int rack_nodes = 1;

  [[nodiscard]] int nodes() const { return static_cast<int>(rows.front().devices.size()); }
  /// For each device, a number that it shares with the switches that it reaches without going above `row`.
  [[nodiscard]] std::vector<int> parts_up_to(int row, bool counts_dead) const;
  /// The first node of each pod. Without a third tier, a pod is the nodes that share their leaves.
  /// Where the nodes of pods are mixed, all count as one.
  [[nodiscard]] std::vector<int> pod_starts() const;
};

/// It runs `racktwin` and waits for it.
[[nodiscard]] Wiring read_wiring(const Result& result, const Pool& pool);

}  // namespace racktwin::gui
