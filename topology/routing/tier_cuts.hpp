#pragma once

#include <string>
#include <vector>

#include "topology/routing/links.hpp"
#include "topology/routing/router.hpp"
#include "topology/routing/switch_graph.hpp"

namespace racktwin::topology {

/// The fat tree's fast path for adaptive routing: all the cables that leave a leaf or a pod act as one link.
class TierCuts : public Router {
 public:
  /// Adds those links to `links`, which must outlive it.
  TierCuts(const Wiring& wiring, Links& links);

  void add_links(const Connection& connection, std::vector<int>& path) const override;
  /// The links that `add_links` would give.
  [[nodiscard]] int hops(int from_leaf, int to_leaf) const;

  [[nodiscard]] int first_link() const { return cuts_.front().first_link; }
  /// The part whose cables a link stands for, such as "the pod of leaf-3".
  [[nodiscard]] std::string part_name(int link) const;
  /// What can pass the weakest tier when each switch sends what is `attached` to it. `island` is equal, by switch,
  /// where any path exists.
  [[nodiscard]] Bandwidth throughput(const std::vector<Bandwidth>& attached, const std::vector<int>& island) const;
  /// The worst load over capacity when each sends that evenly to all that it can reach.
  [[nodiscard]] double congestion(const std::vector<Bandwidth>& attached, const std::vector<int>& island) const;

 private:
  /// The parts that the fabric falls into when it is cut above one tier.
  struct Cut {
    std::vector<int> part_of;  // By switch.
    int first_link = 0;        // Part `p` sends on `first_link + 2p` and receives on the next.
  };

  const Wiring& wiring_;
  const Links& links_;
  std::vector<Cut> cuts_;
};

}  // namespace racktwin::topology
