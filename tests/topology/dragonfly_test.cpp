#include "topology/shapes/dragonfly.hpp"

#include <algorithm>
#include <vector>

#include "testing.hpp"
#include "topology/routing/fabric.hpp"

namespace racktwin::testing {

TEST_CASE("a dragonfly of radix 8 has groups of five switches, with one cable for each pair in a group") {
  // Two nodes a switch make 15 switches in three groups. A group's 10 outward ports give 5 cables to each other group.
  const topology::Wiring wiring = topology::build_dragonfly({30, 1, 8, Bandwidth(1)}, {});
  CHECK(wiring.switches_by_tier() == std::vector{15});
  CHECK(wiring.trunks.size() == 3 * 10 + 3 * 5);

  const auto thinned = topology::build_dragonfly({30, 1, 8, Bandwidth(1)}, {.oversubscription = {2}});
  CHECK(thinned.trunks.size() == 3 * 10 + 3 * 2);
}

TEST_CASE("any dragonfly keeps to its switches' ports, and no route crosses more than four of them") {
  for (int seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    const int planes = dice.between(1, 2);
    const topology::TreeSize size{dice.between(2, 60), planes * dice.among({1, 2, 4}), dice.among({16, 32}),
                                  Bandwidth(1)};
    const topology::Fabric fabric(
        topology::build_dragonfly(size, {.rail_optimized = dice.between(0, 1) == 1, .planes = planes}),
        topology::Routing::adaptive, 0);
    INFO(seed);

    std::vector<int> ports(fabric.wiring().switches.size());
    for (const auto& host : fabric.wiring().hosts) {
      for (const auto& adapter : host.adapters) ++ports[adapter.leaf];
    }
    for (const auto& trunk : fabric.wiring().trunks) {
      ++ports[trunk.lower];
      ++ports[trunk.upper];
    }
    CHECK(std::ranges::max(ports) <= size.radix);
    for (int node = 1; node < size.nodes; ++node) CHECK(fabric.switch_hops(0, node) <= 4);
  }
}

TEST_CASE("a training runs on a dragonfly, whose bill and hot links are its own") {
  const Json tree = run(example());
  const Json dragonfly = run(example(), {"fabric.shape=dragonfly"});
  CHECK(at(dragonfly, "fabric.switches") == 1024.0 / 16);
  CHECK(at(dragonfly, "jobs.0.step_time_s") == near(at(tree, "jobs.0.step_time_s"), 0.05));
  CHECK(dragonfly["fabric"]["hot_links"][1]["tier"] == "leaf-leaf");
  CHECK_SAYS(refusal(example(), {"fabric.shape=dragonfly", "cluster.wired_for=256"}), "only a fat tree");
  CHECK_SAYS(refusal(ideal, {"fabric.shape=dragonfly", "fabric.switch.radix=4", "cluster.nodes=100"}), "cannot join");
}

}  // namespace racktwin::testing
