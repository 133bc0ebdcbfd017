#include "harness/sweeps.hpp"

namespace racktwin::bench {

std::vector<Shape> transformer_shapes(const std::vector<std::int64_t>& widths, const std::vector<std::int64_t>& tokens,
                                      double most_flops) {
  const auto rounded = [](std::int64_t size) { return (size + 15) / 16 * 16; };
  std::vector<Shape> shapes;
  std::size_t turn = 0;
  for (const std::int64_t width : widths) {
    for (const std::int64_t rows : tokens) {
      // Every third product is split, which reaches each of the four in turn without doubling the sweep.
      for (const Shape& whole :
           {Shape{rows, 3 * width, width}, {rows, width, width}, {rows, 4 * width, width}, {rows, width, 4 * width}}) {
        const std::int64_t split = turn++ % 3 == 0 ? 8 : 1;
        const bool by_columns = whole.n > width;
        const Shape shape{rounded(rows), rounded(by_columns ? whole.n / split : whole.n),
                          rounded(by_columns ? whole.k : whole.k / split)};
        if (2.0 * static_cast<double>(shape.m * shape.n) * static_cast<double>(shape.k) <= most_flops)
          shapes.push_back(shape);
      }
    }
  }
  return shapes;
}

std::vector<std::size_t> growing_sizes(std::size_t first, std::size_t last, std::size_t factor) {
  std::vector<std::size_t> sizes;
  for (std::size_t size = first; size <= last; size *= factor) sizes.push_back(size);
  return sizes;
}

}  // namespace racktwin::bench
