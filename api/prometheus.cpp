#include "api/prometheus.hpp"

#include <fmt/core.h>

#include "calibrate/telemetry/metrics.hpp"
#include "core/text.hpp"
#include "plan/batch/command.hpp"

namespace racktwin::api {
namespace {

/// Prometheus allows 11,000 a series, but also only 50 million in all, which these leave to 50,000 series.
constexpr int points_in_a_query = 1000;

std::string reply_of(const std::string& address, const core::Names& parameters) {
  core::Names arguments{"curl",      "--silent",   "--show-error", "--netrc-optional",
                        "--globoff", "--max-time", "300",          "--max-filesize",
                        "1G",        "--get"};
  for (const std::string& parameter : parameters) arguments.insert(arguments.end(), {"--data-urlencode", parameter});
  arguments.insert(arguments.end(), {"--url", address + (address.ends_with('/') ? "" : "/") + "api/v1/query_range"});

  plan::CommandOutput reply = plan::run_command(arguments);
  if (!reply.succeeded)
    throw core::InputError({address}, fmt::format("gave no reply ({}); check the address, and that curl is installed",
                                                  core::trim(reply.text.substr(0, 200))));
  return std::move(reply.text);
}

}  // namespace

void fetch_from_prometheus(const std::string& address, const PrometheusRange& range, calibrate::Telemetry& telemetry) {
  for (const std::string& metric : calibrate::known_metrics()) {
    for (core::Instant from = range.from; from <= range.to; from += points_in_a_query * range.step) {
      const core::Instant to = std::min(range.to, from + (points_in_a_query - 1) * range.step);
      const core::Names parameters{"query=" + metric, fmt::format("start={:.3f}", from.value()),
                                   fmt::format("end={:.3f}", to.value()), fmt::format("step={}", range.step.value())};
      calibrate::read_prometheus_reply(reply_of(address, parameters), address, telemetry);
    }
  }
}

}  // namespace racktwin::api
