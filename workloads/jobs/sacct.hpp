#pragma once

#include <functional>
#include <optional>
#include <string>

#include "workloads/jobs/job_log.hpp"

namespace racktwin::workloads {

/// Jobs in one part of a table, so that a long log is never held as cells all at once.
inline constexpr std::size_t jobs_in_a_part = 20'000;

using TakeJobs = std::function<void(core::Table& part)>;

/// The jobs of `sacct`'s parsable or fixed-width output, with only the columns that a replay reads. Steps and broken
/// lines are counted in `log`. False if the text is of another kind.
[[nodiscard]] bool read_sacct(const std::string& text, const JobLogSource& source, JobLog& log, const TakeJobs& take);

}  // namespace racktwin::workloads
