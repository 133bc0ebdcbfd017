#include "sim/kinds/serving/energy_use.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace racktwin::sim {
namespace {

constexpr double most_energy_bins = 1 << 18;

}  // namespace

void EnergyUse::widen() {
  std::vector<Joules> wider((bins_.size() + 1) / 2);
  for (std::size_t bin = 0; bin < bins_.size(); ++bin) wider[bin / 2] += bins_[bin];
  bins_ = std::move(wider);
  width_ *= 2;
}

void EnergyUse::add(Seconds from, Seconds to, Watts draw) {
  while (to / width_ >= most_energy_bins) widen();
  const int last = static_cast<int>(to / width_);
  if (last >= std::ssize(bins_)) bins_.resize(last + 1);
  for (int bin = static_cast<int>(from / width_); bin <= last; ++bin)
    bins_[bin] += draw * (std::min(to, (bin + 1) * width_) - std::max(from, bin * width_));
}

std::vector<double> EnergyUse::levels(int parts, Seconds end) const {
  std::vector<Joules> before(bins_.size() + 1);
  std::partial_sum(bins_.begin(), bins_.end(), before.begin() + 1);
  if (before.back() == Joules{}) return std::vector(parts, 1.0);

  const auto share_until = [&](int part) {
    const double position = end * part / parts / width_;
    const auto bin = static_cast<std::size_t>(position);
    if (part == parts || bin >= bins_.size()) return 1.0;
    return (before[bin] + bins_[bin] * (position - std::floor(position))) / before.back();
  };
  std::vector<double> relative(parts);
  for (int part = 0; part < parts; ++part) relative[part] = parts * (share_until(part + 1) - share_until(part));
  return relative;
}

}  // namespace racktwin::sim
