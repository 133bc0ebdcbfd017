#pragma once

#include "plan/batch/workers.hpp"

namespace racktwin::cli {

/// On a terminal, a bar with the time left. With `as_lines`, `progress DONE TOTAL` for another program. Both on stderr.
[[nodiscard]] plan::Progress progress_on_stderr(bool as_lines);

}  // namespace racktwin::cli
