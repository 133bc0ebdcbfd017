#include "topology/shapes/fat_tree.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/arithmetic.hpp"

namespace racktwin::topology {
namespace {

using core::count_of;
using core::divide_up;

constexpr int most_tiers = 8;

struct PortSplit {
  int down;
  int up;
};

/// A subtree, as the switch behind each of its free up-ports.
using Block = std::vector<int>;

class Builder {
 public:
  Builder(const TreeSize& size, const FabricDesign& design) : size_(size), design_(design) {}

  Wiring build() && {
    const int nics = size_.nodes > 1 ? size_.nics : 0;
    wiring_.hosts.reserve(size_.nodes);
    for (int node = 0; node < size_.nodes; ++node) {
      wiring_.hosts.push_back({fmt::format("node-{}", node), std::vector<Adapter>(nics)});
    }
    for (int plane = 0; plane < design_.planes && nics > 0; ++plane) {
      auto blocks = add_leaves(plane);
      for (int tier = 1; blocks.size() > 1; ++tier) blocks = add_tier(blocks, tier);
    }
    wiring_.trunks.shrink_to_fit();
    wiring_.is_fat_tree = true;
    return std::move(wiring_);
  }

 private:
  [[nodiscard]] PortSplit split_at(int tier) const {
    const double ratio = design_.oversubscription_at(tier);
    // Rounding favours the up-links, so the tree is never more oversubscribed than asked.
    const int radix = size_.radix_at(tier);
    const int down = std::min(radix - 1, static_cast<int>(radix * ratio / (ratio + 1) + 1e-9));
    return {down, std::min(radix - down, static_cast<int>(std::ceil(down / ratio - 1e-9)))};
  }

  int add_switches(int count, int tier) {
    named_.resize(std::max(count_of(named_), tier + 1));
    for (int i = 0; i < count; ++i)
      wiring_.switches.push_back({fmt::format("{}-{}", tier_name(tier), named_[tier]++), tier});
    return count_of(wiring_.switches) - count;
  }

  /// The leaf, counted within its plane, that a node's rail plugs into.
  [[nodiscard]] int leaf_of(int node, int rail, int rails, int down) const {
    if (size_.nodes * rails <= size_.radix) return 0;
    if (design_.rail_optimized) {
      const int rails_to_a_leaf = std::max(1, down / size_.nodes);
      return node / down * rails + rail / rails_to_a_leaf;
    }
    return rails <= down ? node / (down / rails) : (node * rails + rail) / down;
  }

  std::vector<Block> add_leaves(int plane) {
    const int rails = size_.nics / design_.planes;
    const PortSplit ports = split_at(0);
    const int leaves = leaf_of(size_.nodes - 1, rails - 1, rails, ports.down) + 1;
    const int first = add_switches(leaves, 0);
    for (int node = 0; node < size_.nodes; ++node) {
      for (int rail = 0; rail < rails; ++rail) {
        wiring_.hosts[node].adapters[rail * design_.planes + plane] = {first + leaf_of(node, rail, rails, ports.down),
                                                                       size_.rate};
      }
    }
    std::vector<Block> blocks;
    blocks.reserve(leaves);
    for (int leaf = 0; leaf < leaves; ++leaf) blocks.emplace_back(ports.up, first + leaf);
    return blocks;
  }

  std::vector<Block> add_tier(const std::vector<Block>& blocks, int tier) {
    if (tier == most_tiers) {
      throw core::ValueError(fmt::format("this tree would need more than {} tiers; choose a larger radix", most_tiers));
    }
    const int radix = size_.radix_at(tier);
    const PortSplit ports = count_of(blocks) <= radix ? PortSplit{radix, 0} : split_at(tier);
    std::vector<Block> joined;
    for (int first = 0; first < count_of(blocks); first += ports.down) {
      const auto end = blocks.begin() + std::min(first + ports.down, count_of(blocks));
      joined.push_back(join({blocks.begin() + first, end}, tier, ports));
    }
    return joined;
  }

  Block join(const std::vector<Block>& blocks, int tier, PortSplit ports) {
    int cables = 0;
    for (const auto& block : blocks) cables += count_of(block);
    const int switches = divide_up(cables, ports.down);
    const int first = add_switches(switches, tier);
    int turn = 0;
    for (const auto& block : blocks) {
      // Even shares go in runs, which gives the regular tree that d-mod-k expects. Uneven ones are dealt in turn.
      const bool even = count_of(block) % switches == 0;
      for (int port = 0; port < count_of(block); ++port) {
        const int upper = even ? port / (count_of(block) / switches) : turn++ % switches;
        wiring_.trunks.push_back({block[port], first + upper, size_.rate});
      }
    }
    Block above;
    for (int i = 0; i < switches; ++i) above.insert(above.end(), ports.up, first + i);
    return above;
  }

  const TreeSize& size_;
  const FabricDesign& design_;
  Wiring wiring_;
  std::vector<int> named_;  // Switches so far in each tier.
};

}  // namespace

Wiring build_fat_tree(const TreeSize& size, const FabricDesign& design) { return Builder(size, design).build(); }

}  // namespace racktwin::topology
