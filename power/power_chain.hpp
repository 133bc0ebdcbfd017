#pragma once

#include <set>
#include <string>
#include <vector>

#include "power/facility.hpp"
#include "topology/hall/racks.hpp"

namespace racktwin::power {

enum class ChainLevel { utility, transformer, generator, ups, busway, coolant_unit };
inline core::Names names(ChainLevel /*unused*/) {
  return {"utility", "transformer", "generator", "ups", "busway", "coolant-unit"};
}

struct ChainPart {
  std::string name;
  ChainLevel level = ChainLevel::busway;
  Watts capacity;
  Watts design;        // Its share while all parts work. A generator's is what it would take over.
  int block = -1;      // That it serves, or for a reserve the first that it stands in for.
  int first_rack = 0;  // A busway's, or else its block's,
  int end_rack = 0;    // to one past the last.
  bool is_redundant = false;
};

/// What one rack needs at its most.
struct RackDemand {
  int row = 0;
  Watts power;
  Watts liquid_heat;
};

/// From the utility to the racks, and the coolant units beside it.
///
/// Each busway feeds neighbouring racks of a row. Neighbouring busways form a block, which has a UPS for its racks, a
/// transformer and a generator for those and their cooling, and a loop of coolant units in parallel. At N+1 a few
/// blocks share a reserve of each of the three, and each loop has a further unit. At 2N every part has a twin.
class PowerChain {
 public:
  /// `site_over_it` is the draw at the meter for each watt in the racks, on the hottest hour.
  PowerChain(std::vector<RackDemand> racks, double site_over_it, const topology::PlantUnits& units,
             Redundancy redundancy);

  [[nodiscard]] const std::vector<ChainPart>& parts() const { return parts_; }
  /// Of the capacity that a level has beside its redundancy, what no rack can use.
  [[nodiscard]] Watts stranded(ChainLevel level) const;
  /// By rack, the share of its power that it can draw while these parts are out.
  [[nodiscard]] std::vector<double> supply_without(const std::set<int>& out) const;

 private:
  struct Span {
    int first = 0;
    int end = 0;
    Watts power;
  };

  void add(ChainLevel level, const std::string& number, Watts load, const Span& racks, int block);
  void add_reserves(std::size_t first_part, int first_block);
  void add_coolant_units(const Span& racks, int block);
  [[nodiscard]] bool works(ChainLevel level, int block, const std::set<int>& out) const;

  std::vector<RackDemand> racks_;
  topology::PlantUnits units_;
  Redundancy redundancy_;
  std::vector<Span> blocks_;
  std::vector<ChainPart> parts_;
};

}  // namespace racktwin::power
