#include <algorithm>
#include <map>
#include <set>

#include "testing.hpp"
#include "topology/export.hpp"

namespace racktwin::testing {
namespace {

topology::Cluster cluster_of(int nodes, const Overrides& overrides = {}) {
  return scenario_of(fmt::format("cluster: {{nodes: {}}}", nodes), overrides).cluster;
}

std::vector<int> tiers_of(int nodes, const Overrides& overrides = {}) {
  return cluster_of(nodes, overrides).fabric->wiring().switches_by_tier();
}

std::vector<std::string> path_of(const topology::Fabric& fabric, topology::Port from, topology::Port to, int flow = 0) {
  std::vector<int> links;
  fabric.route(from, to, flow, links);
  std::vector<std::string> names;
  names.reserve(links.size());
  for (const int link : links) names.push_back(fabric.link_name(link));
  return names;
}

long occurrences(const std::string& text, const std::string& part) {
  return static_cast<long>((text.size() - core::replace_all(text, part, "").size()) / part.size());
}

}  // namespace

TEST_CASE("switch and cable counts equal NVIDIA's SuperPOD designs") {
  struct Design {
    int nodes;
    std::vector<int> switches;
    int switch_cables;
  };
  for (const auto& [nodes, switches, switch_cables] : std::vector<Design>{{31, {8, 4}, 256},
                                                                          {63, {16, 8}, 512},
                                                                          {127, {32, 16}, 1024},
                                                                          {64, {16, 8}, 512},
                                                                          {128, {32, 16}, 1024},
                                                                          {256, {64, 32}, 2048},
                                                                          {512, {128, 128, 64}, 8192},
                                                                          {1024, {256, 256, 128}, 16384},
                                                                          {2048, {512, 512, 256}, 32768}}) {
    const auto cluster = cluster_of(nodes);
    CHECK(cluster.fabric->wiring().switches_by_tier() == switches);
    CHECK(std::ssize(cluster.fabric->wiring().trunks) + cluster.fabric->wiring().adapter_count() ==
          8 * nodes + switch_cables);
  }
  CHECK(tiers_of(100, {"cluster.node=dgx-a100"}) == std::vector{40, 20});
  // These two published designs have more spines than their ports need: 16 and 80.
  CHECK(tiers_of(95) == std::vector{24, 12});
  CHECK(tiers_of(140, {"cluster.node=dgx-a100"}) == std::vector{56, 56, 28});
}

TEST_CASE("small clusters get one switch or none") {
  CHECK(tiers_of(1).empty());
  CHECK(tiers_of(3) == std::vector{1});
  CHECK(tiers_of(16) == std::vector{4, 2});
  CHECK(tiers_of(16, {"fabric.planes=2"}) == std::vector{2});
}

TEST_CASE("bisection falls with oversubscription at any tier and with a dead spine") {
  const auto bisection = [](int nodes, const Overrides& overrides) {
    return cluster_of(nodes, overrides).fabric->bisection(nodes).value();
  };
  CHECK(bisection(128, {}) == near(512 * 50e9));
  CHECK(bisection(96, {"fabric.oversubscription=3:1"}) == near(384 * 50e9 / 3));
  CHECK(bisection(768, {"fabric.oversubscription=[1, 3]"}) == near(3072 * 50e9 / 3));
  CHECK(bisection(128, {"fabric.faults=[{switch: spine-0}]"}) == near(512 * 50e9 * 15 / 16));
  CHECK(bisection(128, {"fabric.faults=[{switch: spine-0, capacity: 50%}]"}) == near(512 * 50e9 * 31 / 32));
}

TEST_CASE("any generated tree keeps within its radix and routes every pair") {
  for (int seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    const int nodes = dice.between(2, 90);
    const int radix = dice.between(6, 24);
    const int planes = dice.among({1, 1, 2});
    const int nics = planes * dice.between(1, 4);
    const Overrides design{
        fmt::format("cluster.node.nics={}", nics),
        fmt::format(
            "fabric={{switch: {{radix: {}}}, planes: {}, oversubscription: [{}, {}], rail_optimized: {}, routing: {}}}",
            radix, planes, dice.among({1.0, 1.5, 3.0}), dice.among({1, 2}), dice.among({true, false}),
            dice.among({"ecmp", "d-mod-k"}))};
    INFO(nodes << " nodes, " << design[0] << ", " << design[1]);
    const auto cluster = cluster_of(nodes, design);
    const auto& wiring = cluster.fabric->wiring();
    std::vector<int> ports(wiring.switches.size());
    for (const auto& trunk : wiring.trunks) ++ports[trunk.lower], ++ports[trunk.upper];
    for (const auto& host : wiring.hosts) {
      for (const auto& adapter : host.adapters) ++ports[adapter.leaf];
    }
    CHECK(std::ranges::max(ports) <= radix);
    for (int flow = 0; flow < 20; ++flow) {
      const int from = dice.between(0, nodes - 1);
      const int to = (from + dice.between(1, nodes - 1)) % nodes;
      const auto path =
          path_of(*cluster.fabric, {from, dice.between(0, nics - 1)}, {to, dice.between(0, nics - 1)}, flow);
      CHECK(path.front().starts_with(fmt::format("node-{} ", from)));
      CHECK_SAYS(path.back(), fmt::format("-> node-{} ", to));
      for (std::size_t hop = 1; hop < path.size(); ++hop)
        CHECK(path[hop - 1].ends_with("-> " + path[hop].substr(0, path[hop].find(" ->"))));
    }
  }
}

TEST_CASE("d-mod-k gives a shift no shared link and ECMP collides by its seed") {
  const auto worst_sharing = [](const Overrides& overrides) {
    const auto cluster = cluster_of(128, overrides);
    std::map<int, int> flows;
    std::vector<int> path;
    for (int node = 0; node < 128; ++node) {
      cluster.fabric->route({node, 0}, {(node + 50) % 128, 0}, 0, path);
      for (const int link : path) ++flows[link];
    }
    return std::pair(std::ranges::max_element(flows, {}, [](const auto& link) { return link.second; })->second, flows);
  };
  const std::string three_tiers = "fabric.switch.radix=8";
  CHECK(worst_sharing({"cluster.node.nics=1", three_tiers, "fabric.routing=d-mod-k"}).first == 1);
  const Overrides hashed{"cluster.node.nics=1", three_tiers, "fabric.routing=ecmp"};
  CHECK(worst_sharing(hashed).first > 1);
  CHECK(worst_sharing(hashed) == worst_sharing(hashed));
  CHECK(worst_sharing(hashed) != worst_sharing({hashed[0], hashed[1], hashed[2], "seed=1"}));
}

TEST_CASE("routes avoid dead switches and a partition is a clear error") {
  const auto cluster = cluster_of(64, {"fabric.routing=ecmp", "fabric.faults=[{switch: spine-3}, {switch: leaf-0}]"});
  for (int flow = 0; flow < 200; ++flow) {
    const std::string path =
        core::join(path_of(*cluster.fabric, {flow % 32, flow % 8}, {40, flow % 8}, flow), ", ") + " ";
    CHECK(!core::contains(path, "spine-3 "));
    CHECK(!core::contains(path, "leaf-0 "));
  }
  CHECK_SAYS(refusal("{cluster: {nodes: 2}, fabric: {faults: [{link: [node-1, leaf-0]}]}, jobs: [{model: gpt3-125m}]}"),
             "partitioned: no path joins node-0 and node-1");
  CHECK_SAYS(refusal("{cluster: {nodes: 2}, fabric: {faults: [{switch: spine-9}]}}"),
             "fabric.faults.0: the fabric has no 'spine-9'");
}

TEST_CASE("the exported graphs have the summary's switches and cables") {
  const auto cluster = cluster_of(40, {"fabric.oversubscription=2"});
  const auto& wiring = cluster.fabric->wiring();
  const int cables = wiring.adapter_count() + static_cast<int>(wiring.trunks.size());
  using topology::ExportFormat;
  CHECK(occurrences(export_wiring(wiring, ExportFormat::graphml), "<edge ") == cables);
  CHECK(occurrences(export_wiring(wiring, ExportFormat::graphml), "<node ") == 40 + std::ssize(wiring.switches));
  CHECK(occurrences(export_wiring(wiring, ExportFormat::dot), "--") == cables);
  CHECK(occurrences(export_wiring(wiring, ExportFormat::cables), "\n") == cables + 1);
  CHECK_SAYS(export_wiring(wiring, ExportFormat::slurm), "SwitchName=leaf-0 Nodes=node-[0-39]\n");
}

}  // namespace racktwin::testing
