#pragma once

#include "workloads/trace/trace.hpp"

namespace racktwin::workloads {

/// A Chakra execution trace, whose rank is the number in PREFIX.RANK.et. Only data dependencies order it: control
/// dependencies give the call tree, and often name nodes that are not in the file.
[[nodiscard]] RankTrace parse_chakra(const std::string& bytes, const std::string& file);

}  // namespace racktwin::workloads
