#include "calibrate/telemetry/telemetry_file.hpp"

#include "calibrate/telemetry/console_logs.hpp"
#include "calibrate/telemetry/meter_table.hpp"
#include "calibrate/telemetry/metrics.hpp"
#include "core/text.hpp"

namespace racktwin::calibrate {
namespace {

constexpr std::size_t telling_start = 1 << 14;

bool is_open_metrics(std::string_view start) {
  const std::string_view first = start.substr(0, start.find('\n'));
  return core::contains(start, "# TYPE ") || core::contains(start, "# HELP ") ||
         (core::contains(first, "=\"") && core::contains(first, "} "));
}

std::int64_t samples_in(const Telemetry& telemetry) {
  std::int64_t samples = 0;
  for (const auto& [key, channel] : telemetry.channels) {
    for (const Reading& reading : channel.readings()) samples += reading.samples;
  }
  return samples;
}

}  // namespace

bool is_job_log(const std::string& text) {
  const std::string start = core::lower(core::trim(std::string_view(text).substr(0, telling_start)));
  if (start.starts_with('{')) return core::contains(start, "\"jobs\"") || core::contains(start, "\"slurm\"");
  return start.starts_with("; ") ||
         (core::contains(start.substr(0, 1024), "submit") && !core::contains(start, "iteration") &&
          !core::contains(start, "loss") && !core::contains(start, "token"));
}

void read_telemetry(const std::string& text, const std::string& file, const TelemetryHints& hints,
                    Telemetry& telemetry) {
  if (is_job_log(text))
    throw core::InputError({file}, "is a log of jobs; look at it with `inspect jobs`, or name it in scheduler.job_log");
  const std::string_view start = core::trim(std::string_view(text).substr(0, telling_start));
  const std::int64_t before = samples_in(telemetry);
  try {
    if (start.starts_with("{") && core::contains(start, "\"status\"")) {
      read_prometheus_reply(text, file, telemetry);
    } else if (is_open_metrics(start)) {
      read_open_metrics(text, file, telemetry);
    } else if (core::contains(start, "#Entity") || core::contains(start, "# Entity")) {
      read_dmon(text, file, telemetry);
    } else if (!read_training_log(text, file, telemetry)) {
      start.starts_with("{") ? read_prometheus_reply(text, file, telemetry)
                             : read_meter_table(text, file, hints, telemetry);
    }
  } catch (const core::ValueError& error) {
    throw core::InputError({file}, error.what());
  }

  for (auto& [key, channel] : telemetry.channels) channel.end_run();
  if (samples_in(telemetry) > before) return;
  if (before == 0)
    throw core::InputError({file},
                           "has no usable sample of power, temperature, step time or latency; export one of those");
  telemetry.assume(file + " adds no sample");
}

}  // namespace racktwin::calibrate
