#pragma once

#include <array>

#include "core/settings/document.hpp"

namespace racktwin::sim {

inline constexpr std::array size_keys{"nodes", "gpus", "racks", "power"};

/// Replaces a cluster's size in GPUs, racks or power by its nodes. An override comes before what the files say, and a
/// file before the one that it extends. Throws InputError.
void size_in_nodes(core::Node& document);

}  // namespace racktwin::sim
