#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "topology/shapes/wiring.hpp"

namespace racktwin::topology {

/// The live switches and trunks as a Boost graph, with parallel cables as one edge.
class SwitchGraph {
 public:
  static constexpr std::uint8_t unreachable = 255;

  explicit SwitchGraph(const Wiring& wiring);
  SwitchGraph(SwitchGraph&&) noexcept;
  ~SwitchGraph();

  /// Hops from each switch to the nearest of `targets`.
  [[nodiscard]] std::vector<std::uint8_t> distances(const std::vector<int>& targets) const;

  /// The trunks that lead from `from` one hop closer, in the order of their cabling.
  [[nodiscard]] std::vector<int> next_trunks(int from, const std::vector<std::uint8_t>& distances) const;

 private:
  struct Graph;
  std::unique_ptr<Graph> graph_;
};

/// A label for each switch, equal for those that are joined without passing above `tier`.
[[nodiscard]] std::vector<int> components(const Wiring& wiring, int tier);

}  // namespace racktwin::topology
