#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/calendar.hpp"
#include "core/settings/settings.hpp"
#include "core/tables/table.hpp"

namespace racktwin::workloads {

/// A job of known length, from a log or from synthetic arrivals.
struct LoggedJob {
  std::string name;
  Seconds submit;  // After the log's first.
  Seconds duration;
  Seconds limit;  // What the user asked for; zero where unknown.
  std::optional<Seconds> recorded_wait;
  int gpus = 0;
  int cpus = 0;
  int nodes = 0;
  float priority = 0;
  int tenant = 0;  // These three are positions in the log's `labels`.
  int qos = 0;
  int pool = 0;
  float use = 1;  // The share of the time in which its GPUs worked.
};

struct JobLog {
  std::string format;
  std::vector<LoggedJob> jobs;  // In order of submission.
  std::vector<std::string> labels{""};
  std::optional<core::Instant> start;
  std::map<std::string, int> skipped;  // Rows, by the reason.
  std::vector<std::string> assumptions;
};

inline constexpr int most_logged_jobs = 10'000'000;

/// The headers of a table's columns, where they are not among the usual ones.
struct JobColumns {
  std::string id, submit, eligible, start, end, duration, limit, gpus, cpus, nodes, tenant, qos, priority, pool, use;
};

enum class JobSize { automatic, gpus, cpus, nodes };
inline core::Names names(JobSize /*unused*/) { return {"auto", "gpus", "cpus", "nodes"}; }

/// A `job_log` section.
struct JobLogSource {
  core::Path file;
  JobColumns columns;
  std::string format;
  std::optional<Seconds> time_unit;
  std::string rows;
  std::optional<core::DateOrder> date_order;
  JobSize size = JobSize::automatic;
  double load = 1;
};

void declare(core::Settings& settings, JobColumns& columns);
void declare(core::Settings& settings, JobLogSource& source);

/// Slurm's `sacct`, the Standard Workload Format or a table, whichever the file is.
[[nodiscard]] JobLog read_job_log(const JobLogSource& source);

/// Sets each job's `gpus` to what it will hold, and skips those that would hold none or more than `most`.
/// Returns how many were too large.
int size_jobs(JobLog& log, JobSize size, int gpus_per_node, int most);

/// "12 job steps and 3 that never started".
[[nodiscard]] std::string describe_skipped(const JobLog& log);

}  // namespace racktwin::workloads
