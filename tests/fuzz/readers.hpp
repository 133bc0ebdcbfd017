#pragma once

#include <string_view>

namespace racktwin::testing {

/// Gives the input to the reader that its first line names, or to none. Only a refusal that a user could act on is
/// caught, so any other exception, a crash or a sanitizer's report is a fault.
void read_fuzzed(std::string_view input);

}  // namespace racktwin::testing
