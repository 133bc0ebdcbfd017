#include "calibrate/telemetry/metrics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/json.hpp"
#include "core/tables/lines.hpp"
#include "core/text.hpp"

namespace racktwin::calibrate {
namespace {

using Labels = std::map<std::string, std::string>;

struct KnownMetric {
  std::string_view name;
  Gauge gauge;
  double unit_of_count = 0;  // Of a counter.
};

constexpr std::array metrics_by_name{
    KnownMetric{"DCGM_FI_DEV_POWER_USAGE", Gauge::gpu_power},
    KnownMetric{"DCGM_FI_DEV_TOTAL_ENERGY_CONSUMPTION", Gauge::counted_power, 1e-3},
    KnownMetric{"DCGM_FI_DEV_POWER_MGMT_LIMIT", Gauge::power_limit},
    KnownMetric{"DCGM_FI_DEV_ENFORCED_POWER_LIMIT", Gauge::power_limit},
    KnownMetric{"DCGM_FI_DEV_SM_CLOCK", Gauge::clock},
    KnownMetric{"DCGM_FI_DEV_GPU_TEMP", Gauge::temperature},
    KnownMetric{"ipmi_dcmi_power_consumption_watts", Gauge::node_power},
    KnownMetric{"node_infiniband_port_data_transmitted_bytes_total", Gauge::link_traffic, 1},
    KnownMetric{"racktwin_it_power_watts", Gauge::it_power},
    KnownMetric{"racktwin_facility_power_watts", Gauge::site_power}};

/// Where a series' samples go; nowhere if it is of no use here.
struct Destination {
  Channel* channel = nullptr;
  double unit_of_count = 0;

  void add(Seconds time, std::string_view text) const {
    const double value = core::to_number(text).value_or(NAN);
    unit_of_count > 0 ? channel->add_count(time, value * unit_of_count) : channel->add(time, value);
  }
};

std::string first_label(const Labels& labels, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    if (labels.contains(key)) return labels.at(key);
  }
  return "";
}

Destination destination_of(const std::string& name, const Labels& labels, const std::string& file,
                           Telemetry& telemetry) {
  const std::string address = first_label(labels, {"hostname", "Hostname", "host", "node", "instance"});
  const std::string host = address.substr(0, address.find(':'));
  const std::string part = first_label(labels, {"gpu", "UUID", "device"});

  const auto* known = std::ranges::find(metrics_by_name, name, &KnownMetric::name);
  if (known != metrics_by_name.end()) return {&telemetry.channel({known->gauge, host, part}), known->unit_of_count};
  if (core::lower(name).ends_with("pue")) return {&telemetry.channel({Gauge::pue, host})};
  if (!name.empty() && !(name.ends_with("_watts") && core::contains(name, "power") && !core::contains(name, "limit")))
    return {};

  if (name.empty()) telemetry.assume(file + " has series without a name, which are taken to be power in watts");
  return {&telemetry.channel({labels.contains("gpu") ? Gauge::gpu_power : Gauge::power, host, part})};
}

/// `text` is what stands between the braces.
Labels parse_labels(std::string_view text) {
  Labels labels;
  for (auto equals = text.find("=\""); equals != std::string::npos; equals = text.find("=\"")) {
    std::string& value = labels[std::string(core::trim(text.substr(0, equals)))];
    std::size_t at = equals + 2;
    for (; at < text.size() && text[at] != '"'; ++at)
      value += text[text[at] == '\\' && at + 1 < text.size() ? ++at : at];
    text.remove_prefix(std::min(text.size(), at + 2));
  }
  return labels;
}

}  // namespace

core::Names known_metrics() {
  core::Names all;
  for (const KnownMetric& metric : metrics_by_name) all.emplace_back(metric.name);
  return all;
}

void read_prometheus_reply(const std::string& text, const std::string& file, Telemetry& telemetry) try {
  const core::Json rest = core::parse_json(text, file, "data.result", [&](const core::Json& series) {
    const Labels labels = series.at("metric");
    const Destination destination = destination_of(first_label(labels, {"__name__"}), labels, file, telemetry);
    if (destination.channel == nullptr || !series.contains("values")) return;
    for (const core::Json& sample : series["values"])
      destination.add(Seconds(sample.at(0).get<double>()), sample.at(1).get_ref<const std::string&>());
    destination.channel->end_run();
  });

  if (rest.at("status") != "success")
    throw core::InputError(
        {file}, fmt::format("Prometheus refused the query ({}); correct it", rest.value("error", "it gave no reason")));
  if (rest.at("data").at("resultType") != "matrix")
    throw core::InputError({file}, "is the reply to an instant query; use /api/v1/query_range");
} catch (const core::Json::exception&) {
  throw core::InputError({file}, "is JSON, but no reply to a range query of Prometheus; give one, or a table");
}

void read_open_metrics(const std::string& text, const std::string& file, Telemetry& telemetry) {
  constexpr double least_in_milliseconds = 1e11;
  std::map<std::string_view, Destination> destinations;
  core::each_line(text, file, [&](std::string_view line, int /*number*/) {
    if (line.starts_with('#')) return;
    line = line.substr(0, line.find(" # {"));  // An exemplar.
    const auto brace = line.find('{');
    const auto end = brace == std::string::npos ? line.find(' ') : line.rfind('}') + 1;
    if (end == std::string::npos || end == 0 || (brace != std::string::npos && end < brace + 2))
      throw core::ValueError("this is no sample; a line has a name, its labels, a value and a time");

    const auto [found, is_new] = destinations.try_emplace(line.substr(0, end));
    if (is_new) {
      const Labels labels =
          brace == std::string::npos ? Labels{} : parse_labels(line.substr(brace + 1, end - brace - 2));
      found->second = destination_of(std::string(line.substr(0, std::min(brace, end))), labels, file, telemetry);
    }
    if (found->second.channel == nullptr) return;

    const std::string_view figures = core::trim(line.substr(end));
    const auto space = figures.find(' ');
    const auto time = space == std::string::npos ? std::nullopt : core::to_number(core::trim(figures.substr(space)));
    if (!time) throw core::ValueError("this sample has no time, as in a single scrape; export a range");
    found->second.add(Seconds(*time > least_in_milliseconds ? *time / 1000 : *time), figures.substr(0, space));
  });
}

}  // namespace racktwin::calibrate
