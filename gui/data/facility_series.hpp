#pragma once

#include <QString>
#include <map>
#include <vector>

#include "gui/data/result.hpp"

namespace racktwin::gui {

/// A result's facility.csv. Each value holds from its time until the next.
struct FacilitySeries {
  std::vector<double> times;  // Seconds since 1970, with the end of the run last.
  std::map<QString, std::vector<double>> columns;
};

[[nodiscard]] FacilitySeries read_facility(const Result& result);

}  // namespace racktwin::gui
