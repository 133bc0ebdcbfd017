#include "plan/layout/block_floor.hpp"

namespace racktwin::plan {

BlockFloor::BlockFloor(const sim::PricedBlock& block, Seconds issue_time, double overlap_slowdown)
    : kernels_(block.kernels.total()), issue_time_(issue_time), overlap_slowdown_(overlap_slowdown) {
  sim::TimeSplit remote;
  for (const auto& exchange : block.remote) sim::book(exchange, exchange.plan.time(), overlap_slowdown, remote);
  rest_ = block.local.total() + remote.total();
  unslowed_ = at(1);
}

/// A block's time is convex in its device's, so its slope with no collective holds for all of one. A collective can
/// last for the whole block, and slows only the kernels.
double BlockFloor::least_slowdown(double pace) const {
  if (kernels_ == Seconds{}) return 0;
  const Seconds brief = 1e-3 * kernels_;
  const double slope = (at(pace) - at(pace - brief / kernels_)) / brief;
  return slope * overlap_slowdown_ * kernels_ / at(pace, kernels_);
}

void CollectiveRoom::add(const BlockFloor& block, double runs, double pace) {
  stretches_.push_back({block.least_slowdown(pace), runs * block.at(pace, block.kernels())});
}

Seconds CollectiveRoom::least_delay(Seconds collectives) && {
  std::ranges::sort(stretches_, {}, &Stretch::slowdown);

  Seconds delay;
  for (const auto& [slowdown, length] : stretches_) {
    const Seconds beside = std::min(collectives, length);
    delay += slowdown * beside;
    collectives -= beside;
  }
  return delay + collectives;
}

}  // namespace racktwin::plan
