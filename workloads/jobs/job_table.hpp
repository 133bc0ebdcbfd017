#pragma once

#include <string>
#include <unordered_map>

#include "workloads/jobs/job_log.hpp"

namespace racktwin::workloads {

/// Whether a replay reads the column with this header.
[[nodiscard]] bool is_job_column(const std::string& header, const JobColumns& columns);

/// The header is the first row that names two such columns, so titles above it are passed over.
[[nodiscard]] core::Table find_job_table(const std::string& text, const JobLogSource& source);

/// Adds the jobs that ran to a log, with submit times as written.
class JobTableReader {
 public:
  JobTableReader(const JobLogSource& source, JobLog& log) : source_(source), log_(log) {}

  /// A table, or one part after another of one.
  void read(core::Table& table);
  /// Counts each run once.
  void finish();

 private:
  class Part;

  const JobLogSource& source_;
  JobLog& log_;
  std::unordered_map<std::string, int> labels_;
  std::vector<bool> unended_;
  bool tells_jobs_apart_ = true;
};

}  // namespace racktwin::workloads
