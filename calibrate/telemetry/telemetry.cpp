#include "calibrate/telemetry/telemetry.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace racktwin::calibrate {
namespace {

constexpr std::size_t readings_of_a_part = 768;
constexpr std::size_t readings_of_a_whole = 1 << 20;
constexpr double largest_value = 1e15;

}  // namespace

void Channel::add(Seconds time, double value) {
  const auto holds_it = [&](const auto& span) { return span.first <= time && time <= span.second; };
  if (!(value >= 0 && value < largest_value && std::abs(time / year) < 1e4) || std::ranges::any_of(spans_, holds_it))
    return;
  span_ = span_ ? std::pair{std::min(span_->first, time), std::max(span_->second, time)} : std::pair{time, time};

  const Reading reading{time, static_cast<float>(value)};
  if (!readings_.empty() && join(readings_.back(), reading)) return;
  readings_.push_back(reading);
  if (readings_.size() >= most_readings_) shorten();
}

void Channel::add_count(Seconds time, double count) {
  if (!std::isfinite(count)) return;
  const auto before = std::exchange(last_count_, std::pair{time, count});
  if (before && time > before->first) add(time, (count - before->second) / (time - before->first).value());
}

void Channel::end_run() {
  if (span_) spans_.push_back(*std::exchange(span_, std::nullopt));
  last_count_.reset();
  std::ranges::stable_sort(readings_, {}, &Reading::time);
}

bool Channel::join(Reading& last, const Reading& next) const {
  if (stretch_ == Seconds{} || std::floor(last.time / stretch_) != std::floor(next.time / stretch_)) return false;
  last.samples += next.samples;
  const double weight = 1.0 * next.samples / last.samples;
  last.time += weight * (next.time - last.time);
  last.value += static_cast<float>(weight * (next.value - last.value));
  return true;
}

void Channel::shorten() {
  std::ranges::stable_sort(readings_, {}, &Reading::time);
  const Seconds least =
      (readings_.back().time - readings_.front().time) / (static_cast<double>(most_readings_) / 2 - 2);
  stretch_ = Seconds(std::exp2(std::ceil(std::log2(std::max({least, stretch_, Seconds(1e-3)}).value()))));

  auto last = readings_.begin();
  for (auto next = last + 1; next != readings_.end(); ++next) {
    if (!join(*last, *next)) *++last = *next;
  }
  readings_.erase(last + 1, readings_.end());
}

Channel& Telemetry::channel(const ChannelKey& key) {
  const bool is_one_of_many = channels.size() >= 16 || !key.part.empty();
  const bool is_of_requests = key.gauge == Gauge::first_token || key.gauge == Gauge::latency;
  Channel& found =
      channels.try_emplace(key, is_one_of_many && !is_of_requests ? readings_of_a_part : readings_of_a_whole)
          .first->second;
  if (channels.size() > most_channels)
    throw core::ValueError("has more than the limit of 200,000 series; export fewer");
  return found;
}

void Telemetry::assume(const std::string& assumption) {
  if (std::ranges::count(assumptions, assumption) == 0) assumptions.push_back(assumption);
}

void Telemetry::finish() {
  std::erase_if(channels, [](const auto& each) { return each.second.readings().empty(); });
  for (auto each = channels.begin(); each != channels.end();) {
    if (each->first.gauge != Gauge::counted_power) {
      ++each;
      continue;
    }
    auto counted = channels.extract(each++);
    counted.key().gauge = Gauge::gpu_power;
    channels.insert(std::move(counted));
  }
}

}  // namespace racktwin::calibrate
