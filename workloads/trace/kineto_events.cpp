#include "workloads/trace/kineto_events.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "core/json.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"

namespace racktwin::workloads {
namespace {

using core::contains;
using core::Json;

std::string squeezed(const std::string& name) { return core::replace_all(core::lower(name), "_", ""); }

std::optional<Collective> collective_named(const std::string& name) {
  for (const auto& [word, op] : {std::pair{"allreduce", Collective::all_reduce},
                                 {"reducescatter", Collective::reduce_scatter},
                                 {"allgather", Collective::all_gather},
                                 {"alltoall", Collective::all_to_all},
                                 {"broadcast", Collective::broadcast},
                                 {"barrier", Collective::all_reduce},
                                 {"reduce", Collective::reduce}}) {
    if (contains(squeezed(name), word)) return op;
  }
  return std::nullopt;
}

Bytes width_of(const std::string& type) {
  for (const auto& [word, bytes] : {std::pair{"float8", 1},
                                    {"half", 2},
                                    {"float16", 2},
                                    {"short", 2},
                                    {"double", 8},
                                    {"long", 8},
                                    {"int64", 8},
                                    {"char", 1},
                                    {"byte", 1},
                                    {"bool", 1},
                                    {"int8", 1},
                                    {"float", 4},
                                    {"int", 4}}) {
    if (contains(squeezed(type), word)) return Bytes(bytes);
  }
  throw core::ValueError("a collective has the unknown element type '" + type +
                         "'; record it again with a standard type");
}

/// The library would convert any number, however large.
template <class T>
T whole_at(const Json& object, const char* key, T absent) {
  const double value = object.value(key, static_cast<double>(absent));
  if (!(std::abs(value) < static_cast<double>(std::numeric_limits<T>::max())))
    throw core::ValueError(std::string("its '") + key + "' is out of range; record it again");
  return static_cast<T>(value);
}

Seconds within_a_year(double microseconds) {
  if (!(std::abs(microseconds) < year / microsecond))
    throw core::ValueError("its events span more than a year; record it again");
  return microseconds * microsecond;
}

/// Reads the times relative to the first event, since a double cannot hold nanoseconds since 1970.
class EventReader {
 public:
  void take(const Json& event) {
    if (event.value("ph", "") != "X") return;
    const std::string category = core::lower(event.value("cat", ""));
    if (category == "kernel" || category.ends_with("memcpy") || category.ends_with("memset")) read_work(event);
    if (category.ends_with("runtime") || category == "cuda_driver") read_call(event);
    if (category == "user_annotation" || category == "cpu_op") read_annotation(event);
  }

  /// `json` is the trace without its events.
  ProfilerEvents finish(const Json& json, int default_rank) && {
    const Json info = json.value("distributedInfo", Json::object());
    found_.rank = {.rank = whole_at(info, "rank", default_rank), .world = whole_at(info, "world_size", 0)};
    if (found_.rank.rank < 0 || std::max(found_.rank.rank, found_.rank.world) > core::most_gpus)
      throw core::ValueError("its rank or world size is out of range; record it again");
    if (const Json devices = json.value("deviceProperties", Json::array()); !devices.empty())
      found_.rank.device = devices.at(0).value("name", "");
    std::ignore = json.at("traceEvents");
    if (found_.work.empty()) throw core::ValueError("has no GPU kernels; record it with ProfilerActivity.CUDA");
    for (std::size_t work = 0; work < found_.work.size(); ++work) find_launch(correlations_[work], found_.work[work]);
    for (const auto& [work, args] : collectives_) describe_collective(args, found_.work[work]);
    std::ranges::stable_sort(found_.work, {}, &DeviceWork::launched);
    std::ranges::stable_sort(found_.calls, {}, &OrderingCall::start);
    return std::move(found_);
  }

 private:
  Seconds start_of(const Json& event) {
    if (!origin_) origin_ = event.at("ts").get<double>();
    return within_a_year(event.at("ts").get<double>() - *origin_);
  }
  static Seconds duration_of(const Json& event) { return within_a_year(std::max(0.0, event.value("dur", 0.0))); }
  Seconds end_of(const Json& event) { return start_of(event) + duration_of(event); }
  static const Json& args_of(const Json& event) {
    static const Json none = Json::object();
    return event.contains("args") ? event.at("args") : none;
  }

  void read_call(const Json& event) {
    using Kind = OrderingCall::Kind;
    const std::string name = event.value("name", "");
    const long long correlation = whole_at(args_of(event), "correlation", -1LL);
    launches_[correlation] = start_of(event);
    if (correlation >= 0) first_correlation_ = std::min(correlation, first_correlation_.value_or(correlation));
    if (contains(name, "StreamWaitEvent")) found_.calls.push_back({Kind::stream_waits, start_of(event), end_of(event)});
    if (contains(name, "Synchronize")) {
      found_.calls.push_back({contains(name, "Device") ? Kind::host_waits_for_all : Kind::host_waits_for_kernels,
                              start_of(event), end_of(event)});
    }
  }

  void read_annotation(const Json& event) {
    const std::string name = event.value("name", "");
    if (name.starts_with("nccl:")) annotations_[start_of(event)] = event;
    if (name.starts_with("ProfilerStep#")) found_.steps.push_back({start_of(event), end_of(event)});
    if (name.starts_with("Optimizer.step#")) found_.optimizer_calls[name].push_back({start_of(event), end_of(event)});
  }

  void read_work(const Json& event) {
    const std::string name = event.value("name", "");
    if (name.starts_with("nccl")) collectives_.emplace_back(found_.work.size(), args_of(event));
    correlations_.push_back(whole_at(args_of(event), "correlation", -2LL));
    found_.work.push_back({{.name = name,
                            .stream = whole_at(args_of(event), "stream", 0LL),
                            .duration = duration_of(event),
                            .end = end_of(event)},
                           start_of(event)});
  }

  /// CUPTI numbers the host's calls in their order.
  void find_launch(long long correlation, DeviceWork& work) const {
    if (const auto launch = launches_.find(correlation); launch != launches_.end()) {
      work.launch = DeviceWork::Launch::recorded;
      work.launched = std::min(launch->second, work.launched);
    } else if (correlation >= 0 && correlation < first_correlation_) {
      work.launch = DeviceWork::Launch::before_the_profile;
    }
  }

  /// Newer traces describe a collective on its kernel, and older ones on the host annotation around its launch.
  void describe_collective(const Json& args, DeviceWork& work) {
    const auto after = annotations_.upper_bound(work.launched);
    const Json* around = after != annotations_.begin() && end_of(std::prev(after)->second) >= work.launched
                             ? &std::prev(after)->second
                             : nullptr;
    const auto op = collective_named(
        args.value("Collective name", around != nullptr ? around->value("name", "") : work.event.name));
    const bool sized_on_host = around != nullptr && args_of(*around).contains("Input Dims");
    if (!op || !(args.contains("In msg nelems") || sized_on_host)) {
      found_.rank.warnings = {
          "some NCCL kernels in the trace are point-to-point or have no size (record with record_shapes=True); "
          "they keep their recorded time on any network"};
      return;
    }
    TraceEvent& event = work.event;
    event.kind = TraceEvent::Kind::collective;
    event.op = *op;
    if (args.contains("In msg nelems")) {
      event.input = args.at("In msg nelems").get<double>() * width_of(args.value("dtype", ""));
    } else {
      event.input = width_of(args_of(*around).at("Input type").at(0).get<std::string>());
      for (const Json& extent : args_of(*around).at("Input Dims").at(0)) event.input *= extent.get<double>();
    }
    if (!(event.input.value() >= 0 && event.input.value() <= 1e15))
      throw core::ValueError("a collective's size is out of range; record it again");
    if (whole_at(args, "Group size", found_.rank.world) != found_.rank.world) describe_group(args, event);
  }

  /// A long list of ranks is cut short with "...", so the members are rebuilt from the first two and the size.
  void describe_group(const Json& args, TraceEvent& event) const {
    event.group = args.value("Process Group Ranks", "");
    const auto listed = core::words(core::replace_all(core::replace_all(event.group, "[", " "), ",", " "));
    const auto member = [&](std::size_t i) {
      return i < listed.size() ? core::to_number(core::replace_all(listed[i], "]", "")) : std::nullopt;
    };
    const bool cut_short = contains(event.group, "...");
    for (int i = 0, size = whole_at(args, "Group size", 0); i < size; ++i) {
      const auto rank =
          cut_short && member(0) && member(1) ? std::optional(*member(0) + i * (*member(1) - *member(0))) : member(i);
      if (!rank || *rank < 0 || *rank >= found_.rank.world || i >= found_.rank.world) {
        throw core::ValueError("a collective's group does not list its ranks; record it with PyTorch 2.3 or later");
      }
      event.members.push_back(static_cast<int>(*rank));
    }
  }

  ProfilerEvents found_;
  std::optional<double> origin_;
  std::optional<long long> first_correlation_;
  std::unordered_map<long long, Seconds> launches_;
  std::map<Seconds, Json> annotations_;
  std::vector<long long> correlations_;                    // Of the work found,
  std::vector<std::pair<std::size_t, Json>> collectives_;  // and the arguments of its NCCL kernels.
};

}  // namespace

ProfilerEvents parse_profiler_events(const std::string& text, const std::string& file, int default_rank) {
  try {
    EventReader reader;
    const Json rest = core::parse_json(text, file, "traceEvents", [&](const Json& event) { reader.take(event); });
    return std::move(reader).finish(rest, default_rank);
  } catch (const Json::exception& error) {
    throw core::InputError(
        {file}, std::string("is not a PyTorch profiler trace; give what export_chrome_trace writes. ") + error.what());
  } catch (const core::ValueError& error) {
    throw core::InputError({file}, error.what());
  }
}

}  // namespace racktwin::workloads
