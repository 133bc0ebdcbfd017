#pragma once

#include <vector>

#include "core/quantity.hpp"

namespace racktwin::sim {

/// When a fleet's servers drew power above idle, in bounded memory however long the run is.
class EnergyUse {
 public:
  void add(Seconds from, Seconds to, Watts draw);
  /// The energy in each of so many equal parts of the time until `end`, over that in the mean part. What came later
  /// counts in the last.
  [[nodiscard]] std::vector<double> levels(int parts, Seconds end) const;

 private:
  void widen();

  Seconds width_{1};
  std::vector<Joules> bins_;
};

}  // namespace racktwin::sim
