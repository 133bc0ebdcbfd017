#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace racktwin::bench {

struct Shape {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
};

/// The four products of a transformer layer, some of them split eight ways, for each width and token count. Every size
/// is a multiple of 16, as fp8 needs, and no shape has more than `most_flops`.
[[nodiscard]] std::vector<Shape> transformer_shapes(const std::vector<std::int64_t>& widths,
                                                    const std::vector<std::int64_t>& tokens, double most_flops);

/// `first`, times `factor`, and so on up to `last`.
[[nodiscard]] std::vector<std::size_t> growing_sizes(std::size_t first, std::size_t last, std::size_t factor);

}  // namespace racktwin::bench
