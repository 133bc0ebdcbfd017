#include "sim/network/crowding.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "core/statistics.hpp"

namespace racktwin::sim {
namespace {

/// Past this mean a Poisson count is as good as normal.
constexpr double least_normal_mean = 200;

}  // namespace

double fullest_bin(double mean, double bins) {
  const double wanted = std::exp(-std::numbers::ln2 / bins);
  if (mean > least_normal_mean) return mean + core::normal_quantile(wanted) * std::sqrt(mean);

  double chance = std::exp(-mean);
  double below = chance;
  int count = 0;
  while (below < wanted && (chance > 1e-300 || count < mean)) below += chance *= mean / ++count;
  return count == 0 ? 0 : count + 0.5 - (below - wanted) / chance;
}

double crowding_on(const topology::Link& link, int flows, int cables_in_use, const topology::FabricDesign& design) {
  const topology::Routing routing = design.routing();
  const bool is_hashed = routing == topology::Routing::hashed && link.cables > 1;
  double uneven = 1;
  double meeting = 1.0 * flows / link.cables;
  if (is_hashed) {
    const double pieces = 1.0 * flows * design.queue_pairs();
    const double fullest = std::clamp(fullest_bin(pieces / link.cables, cables_in_use), 1.0, pieces);
    uneven = std::max(1.0, fullest * link.cables / pieces);
    meeting = fullest / design.queue_pairs();
  } else if (link.tier > 0 && (routing == topology::Routing::adaptive || routing == topology::Routing::minimal)) {
    uneven = 1 / design.technology.balance;
  }

  const double lost = 1 / design.technology.congested_efficiency - 1;
  return uneven * (1 + lost * std::max(0.0, 1 - 1 / meeting));
}

}  // namespace racktwin::sim
