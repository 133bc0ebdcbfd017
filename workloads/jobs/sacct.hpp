#pragma once

#include <optional>
#include <string>

#include "workloads/jobs/job_log.hpp"

namespace racktwin::workloads {

/// The jobs of `sacct`'s parsable or fixed-width output, with only the columns that a replay reads. Steps and broken
/// rows are counted in `log`. Nothing if the text is not such output.
[[nodiscard]] std::optional<core::Table> parse_sacct(const std::string& text, const JobLogSource& source, JobLog& log);

}  // namespace racktwin::workloads
