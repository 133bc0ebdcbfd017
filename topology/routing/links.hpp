#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include "topology/shapes/wiring.hpp"

namespace racktwin::topology {

/// One direction of a cable or, under adaptive routing, of all the cables that leave one part of the fabric.
struct Link {
  Bandwidth capacity;
  int tier = 0;  // 0 joins a node to its leaf, 1 leaves to spines, and so on.
  int cables = 1;
};

/// A fabric's links by their numbers: up and down for each adapter, then for each trunk, and then the pooled ones.
class Links {
 public:
  explicit Links(const Wiring& wiring) : wiring_(wiring) {
    of_adapters_.reserve(wiring.adapter_count());
    for (const WiredHost& host : wiring.hosts) {
      for (const Adapter& adapter : host.adapters) of_adapters_.push_back(std::min(adapter.rate, wiring.slot));
    }
  }

  [[nodiscard]] Link operator[](std::size_t link) const {
    if (link / 2 < of_adapters_.size()) return {of_adapters_[link / 2]};
    if (link >= first_pooled()) return pooled_[link - first_pooled()];
    const Trunk& trunk = wiring_.trunks[link / 2 - of_adapters_.size()];
    return {trunk.rate, wiring_.switches[trunk.lower].tier + 1};
  }
  [[nodiscard]] std::size_t size() const { return first_pooled() + pooled_.size(); }

  void add_pooled(const std::vector<Link>& links) { pooled_.insert(pooled_.end(), links.begin(), links.end()); }

 private:
  [[nodiscard]] std::size_t first_pooled() const { return 2 * (of_adapters_.size() + wiring_.trunks.size()); }

  const Wiring& wiring_;
  std::vector<Bandwidth> of_adapters_;
  std::vector<Link> pooled_;
};

}  // namespace racktwin::topology
