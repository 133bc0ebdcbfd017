#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/settings/settings.hpp"

namespace racktwin::sim {

inline constexpr Seconds longest_run = 100 * year;

struct Checkpoint {
  bool enabled = true;
  std::optional<Seconds> every;  // Nothing for `auto`.
  std::optional<Seconds> write_time;
  std::optional<Bytes> size;
  std::string to;
  bool asynchronous = false;
};

/// Where a job's samples come from.
struct DataSource {
  std::string from;
  Bytes size;
  std::string cache;
  Seconds cpu_time;
  int cores = 96;
};

enum class FederatedExchange { ring, server };
inline core::Names names(FederatedExchange /*unused*/) { return {"ring", "server"}; }

/// One training at several sites.
struct Federation {
  std::vector<std::string> sites;
  int local_steps = 1;
  double compression = 1;
  FederatedExchange exchange = FederatedExchange::ring;
  Bandwidth server_bandwidth = 100 * gigabit_per_second;
  double sample = 1;
  double wait_for = 1;
  double straggling = 0;
  std::string job;  // The name that it was written with.
};

/// What a job asks of the scheduler and the storage, whatever its work is.
struct JobTerms {
  double priority = 0;
  std::string tenant;
  std::string qos;
  std::string pool;
  std::vector<std::string> after;
  std::optional<Seconds> time_limit;
  std::optional<int> min_gpus;
  std::optional<Seconds> deadline;
  std::optional<Checkpoint> checkpoint;
  std::optional<DataSource> data;
  std::optional<Federation> federation;
  std::optional<int> annex_of;  // The position of the job that it holds GPUs for.
};

void declare(core::Settings& settings, Checkpoint& checkpoint);
void declare(core::Settings& settings, DataSource& data);
void declare(core::Settings& settings, Federation& federation);
void declare(core::Settings& settings, JobTerms& terms);

}  // namespace racktwin::sim
