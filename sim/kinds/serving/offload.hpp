#pragma once

#include <cstdint>
#include <span>

#include "core/quantity.hpp"
#include "sim/kinds/serving/recent.hpp"

namespace racktwin::sim {

/// A place for prompts' caches that is slower than a GPU's memory.
struct OffloadTier {
  double blocks = 0;
  Seconds block_time;  // To read one back.
};

/// Of a prompt's blocks, how many of the first a tier holds.
[[nodiscard]] inline int held_in(const Recent& tier, std::span<const std::uint64_t> blocks) {
  int held = 0;
  while (held < std::ssize(blocks) && tier.contains(blocks[held])) ++held;
  return held;
}

/// From the end, so that a prompt's tail is forgotten before the start that it depends on.
inline void write_through(std::span<const std::uint64_t> blocks, const OffloadTier& room, Recent& tier) {
  if (room.blocks == 0) return;
  for (; !blocks.empty(); blocks = blocks.first(blocks.size() - 1)) tier.use(blocks.back());
  tier.keep(room.blocks);
}

}  // namespace racktwin::sim
