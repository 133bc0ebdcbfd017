#pragma once

namespace racktwin::gui {

/// The whole of `racktwin-gui`. Returns its exit status.
[[nodiscard]] int run_program(int argc, char** argv, const char* version);

}  // namespace racktwin::gui
