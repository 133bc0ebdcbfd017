#pragma once

#include <string>
#include <string_view>

#include "workloads/jobs/job_log.hpp"

namespace racktwin::workloads {

/// The Standard Workload Format of the Parallel Workloads Archive: `;` comments, and 18 numbers a job.
[[nodiscard]] bool is_swf(std::string_view text);
[[nodiscard]] JobLog parse_swf(const std::string& text, const std::string& file);

}  // namespace racktwin::workloads
