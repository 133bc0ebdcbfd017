#pragma once

#include <vector>

#include "gui/data/results/facility_series.hpp"
#include "gui/data/results/operations.hpp"
#include "gui/data/wording.hpp"
#include "power/power_chain.hpp"
#include "sim/scenario/scenario.hpp"
#include "topology/hall/floor.hpp"

namespace racktwin::gui {

/// One pool's floor, with what is needed to play its run on it.
struct HallPool {
  std::shared_ptr<const topology::Floor> floor;
  topology::RackModel rack;
  std::vector<power::ChainPart> chain;
  std::vector<Watts> idle;  // By rack, as are the devices.
  std::vector<Watts> design;
  std::vector<std::vector<int>> devices;
  int first_node = 0;  // Among those of all pools.
  int nodes = 0;
};

struct Hall {
  std::vector<HallPool> pools;
  std::vector<FacilitySeries> series;
  Operations operations;
};

/// The hall is laid out again from the stored scenario.
[[nodiscard]] Hall read_hall(const Result& result);

struct HallMoment {
  struct Node {
    float busy = 0;
    int job = -1;
    bool is_down = false;
  };
  struct Rack {
    Watts power;
    double gpu_c = absent;  // Without nodes there is none.
    int job = -1;           // The first on its nodes.
    int down = 0;
  };

  std::vector<Node> nodes;
  std::vector<Rack> racks;
};

/// What the site draws above idle is dealt to the racks by their busy GPUs.
[[nodiscard]] HallMoment moment_of(const Hall& hall, int pool, double time_s);

}  // namespace racktwin::gui
