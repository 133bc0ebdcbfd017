#pragma once

#include <string>

#include "calibrate/telemetry/telemetry.hpp"

namespace racktwin::api {

struct PrometheusRange {
  core::Instant from;
  core::Instant to;
  Seconds step{60};
};

/// Asks the server at `address`, through curl, for each metric that is understood, in parts within its limit of points.
void fetch_from_prometheus(const std::string& address, const PrometheusRange& range, calibrate::Telemetry& telemetry);

}  // namespace racktwin::api
