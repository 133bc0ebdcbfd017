#include "plan/purchase/timetable.hpp"

#include <algorithm>
#include <map>

#include "core/arithmetic.hpp"

namespace racktwin::plan {
namespace {

/// The GPUs in use from each time until the next.
using GpusInUse = std::map<Seconds, int>;

Seconds earliest_start(const GpusInUse& used, Seconds length, int most_used) {
  std::optional<Seconds> start;
  for (const auto& [from, gpus] : used) {
    if (start && from >= *start + length) break;
    if (gpus > most_used) {
      start.reset();
    } else if (!start) {
      start = from;
    }
  }
  return *start;
}

}  // namespace

std::vector<std::optional<Seconds>> timetable_of(const std::vector<Booking>& bookings, int gpus) {
  std::vector<int> order = core::sequence(core::count_of(bookings));
  std::ranges::stable_sort(order, std::greater(), [&](int index) {
    return std::pair{bookings[index].gpus, bookings[index].length};
  });

  std::vector<std::optional<Seconds>> starts(bookings.size());
  GpusInUse used{{Seconds{}, 0}};
  for (const int index : order) {
    const auto [wanted, length] = bookings[index];
    if (wanted > gpus) continue;
    const Seconds start = earliest_start(used, length, gpus - wanted);
    if (start + length > year) continue;

    used.emplace(start + length, std::prev(used.upper_bound(start + length))->second);
    for (auto part = used.find(start); part->first < start + length; ++part) part->second += wanted;
    starts[index] = start;
  }
  return starts;
}

}  // namespace racktwin::plan
