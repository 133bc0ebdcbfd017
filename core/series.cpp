#include "core/series.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/spoken.hpp"

namespace racktwin::core {

Series::Series(std::vector<Sample> samples) : samples_(std::move(samples)) {
  std::vector<Seconds> steps;
  for (std::size_t i = 1; i < samples_.size(); ++i) steps.push_back(samples_[i].time - samples_[i - 1].time);
  if (steps.empty()) return;
  std::sort(steps.begin(), steps.end());
  step_ = steps[(steps.size() - 1) / 2];
}

Instant Series::fold(Instant time) const {
  if (time >= begin() && time < end()) return time;
  if (!spans_a_year()) {
    const Seconds span = end() - begin();
    return time - span * std::floor((time - begin()) / span);
  }
  const Instant window = time < begin() ? begin() : end() - year;
  const Date date = date_of(time);
  const int first_year = date_of(window).year;
  const Seconds into_day = time - day * std::floor(time / day);
  const auto in_year = [&](int number) {
    const auto same_date = midnight({number, date.month, date.day});
    return (same_date ? *same_date : *midnight({number, 2, 28})) + into_day;
  };
  const Instant first = in_year(first_year);
  if (first >= window) return first;
  const Instant second = in_year(first_year + 1);
  return second < end() ? second : std::max(first, begin());
}

Series::Piece Series::at(Instant time) const {
  if (is_constant()) return {samples_.front().value, Instant(std::numeric_limits<double>::infinity())};
  // The nudge keeps a time that rounding left just short of a boundary from yielding a piece of no length.
  const Seconds nudge{1e-4};
  const Instant inside = std::max(fold(time + nudge), begin());
  const auto next = std::ranges::upper_bound(samples_, inside, {}, &Sample::time);
  const Instant until = next == samples_.end() ? end() : next->time;
  return {std::prev(next)->value, time + nudge + std::max(until - inside, Seconds{})};
}

Series Series::scaled(double factor) const {
  Series result = *this;
  for (auto& sample : result.samples_) sample.value *= factor;
  return result;
}

std::vector<std::string> Series::caveats(const std::string& subject, Instant from, Instant to) const {
  std::vector<std::string> said;
  if (is_constant()) return said;
  Seconds missing;
  const bool extended = from < begin() || to > end();
  for (std::size_t i = 1; i < samples_.size(); ++i) {
    const Seconds gap = samples_[i].time - samples_[i - 1].time - step_;
    const bool used = extended || (samples_[i].time > from && samples_[i - 1].time + step_ < to);
    // A series may change its step, as day-ahead prices did from 60 to 15 minutes.
    const bool regular =
        i + 1 < samples_.size() && samples_[i + 1].time - samples_[i].time == gap + step_ && gap < hour;
    if (used && !regular && gap > step_ / 2) missing += gap;
  }
  if (missing > Seconds{}) {
    said.push_back(fmt::format("the {} has gaps of {} in all; each was filled with the last value before it", subject,
                               spoken(missing)));
  }
  if (extended) {
    said.push_back(fmt::format("the run ({} to {}) reaches outside the {} ({} to {}), which was extended by {}",
                               to_iso(from), to_iso(to), subject, to_iso(begin()), to_iso(end()),
                               spans_a_year() ? "using the same dates of its nearest year" : "repeating it"));
  }
  return said;
}

}  // namespace racktwin::core
