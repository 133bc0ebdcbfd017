#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/settings/settings.hpp"
#include "workloads/jobs/draws.hpp"
#include "workloads/serving/request_log.hpp"

namespace racktwin::workloads {

/// The requests of a serving job: made up, or from a trace.
struct Arrivals {
  std::optional<std::int64_t> count;
  std::optional<Seconds> duration;
  std::optional<Frequency> rate;
  std::optional<DailyCycle> daily;
  std::optional<int> clients;
  int turns = 1;
  Seconds think_time;
  std::optional<int> input_tokens;
  std::optional<int> output_tokens;
  double spread = 0;
  int prefix_tokens = 0;
  int prefixes = 1;
  int distinct = 0;
  std::int64_t sample = 1'000'000;

  core::Path trace;
  std::string time_unit;
  std::optional<core::DateOrder> date_order;
  double speedup = 1;
  std::optional<int> block_tokens;
  std::shared_ptr<const RequestLog> recorded;  // Read from `trace`.
};

void declare(core::Settings& settings, DailyCycle& daily);
void declare(core::Settings& settings, Arrivals& arrivals);

/// Every request has at least one token in and one out. A conversation's turns stand together, and all have the time
/// of its first.
[[nodiscard]] RequestLog make_requests(const Arrivals& arrivals, std::uint64_t seed);

}  // namespace racktwin::workloads
