#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

#include "core/calendar.hpp"
#include "core/settings/settings.hpp"

namespace racktwin::calibrate {

/// `power` is of a meter that does not say what it measures. Powers are in watts, and times in seconds.
enum class Gauge {
  site_power,
  it_power,
  nodes_power,
  node_power,
  gpu_power,
  power,
  counted_power,
  power_limit,
  clock,
  temperature,
  pue,
  link_traffic,
  step_time,
  first_token,
  latency
};
[[nodiscard]] inline core::Names names(Gauge /*unused*/) {
  return {"site_power", "it_power",      "nodes_power", "node_power",  "gpu_power",
          "power",      "counted_power", "power_limit", "clock",       "temperature",
          "pue",        "link_traffic",  "step_time",   "first_token", "latency"};
}

/// The mean of some samples, at the mean of their times.
struct Reading {
  Seconds time;
  float value = 0;
  int samples = 1;
};

struct ChannelKey {
  Gauge gauge = Gauge::power;
  std::string host;
  std::string part;  // A GPU or a port.

  auto operator<=>(const ChannelKey&) const = default;
};

/// One series. Past a number of readings it keeps means over ever longer stretches, so its memory is bounded.
class Channel {
 public:
  explicit Channel(std::size_t most_readings) : most_readings_(most_readings) {}

  /// Samples within the span of an earlier run, as where exports overlap, are passed over. So are unusable ones.
  void add(Seconds time, double value);
  /// For a counter: adds its rate since the last call, unless it was reset.
  void add_count(Seconds time, double count);
  void end_run();

  /// In order of time, once the run has ended.
  [[nodiscard]] const std::vector<Reading>& readings() const { return readings_; }
  /// Of those stretches; zero while each sample is kept.
  [[nodiscard]] Seconds stretch() const { return stretch_; }

 private:
  bool join(Reading& last, const Reading& next) const;
  void shorten();

  std::size_t most_readings_;
  std::vector<Reading> readings_;
  Seconds stretch_;
  std::vector<std::pair<Seconds, Seconds>> spans_;  // Of the earlier runs.
  std::optional<std::pair<Seconds, Seconds>> span_;
  std::optional<std::pair<Seconds, double>> last_count_;
};

inline constexpr std::size_t most_channels = 200'000;

/// What a user can say where a file does not.
struct TelemetryHints {
  std::string column;
  std::string unit;
  std::string time_zone;
  std::optional<core::DateOrder> date_order;
  std::string rows;
};

/// All that some files measured. Times are dates, or small numbers that count from the scenario's start.
struct Telemetry {
  std::map<ChannelKey, Channel> channels;
  std::vector<std::string> assumptions;
  std::string request_log;  // A file whose requests can be replayed.

  /// Throws ValueError past `most_channels`.
  Channel& channel(const ChannelKey& key);
  void assume(const std::string& assumption);
  /// Drops empty channels, and takes a GPU's power from its energy counter where nothing else gives it.
  void finish();
};

[[nodiscard]] inline bool is_date(Seconds time) { return time > 20 * year; }

}  // namespace racktwin::calibrate
