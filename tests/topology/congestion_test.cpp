#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "sim/collective_test.hpp"
#include "sim/network/crowding.hpp"
#include "testing.hpp"
#include "topology/shapes/dragonfly.hpp"

namespace racktwin::testing {
namespace {

using workloads::Collective;

double seconds_of(const std::string& yaml, const Overrides& overrides, const sim::CollectiveTest& test) {
  return sim::run_collective_test(scenario_of(yaml, overrides), test).at(0).time.value();
}

TEST_CASE("the fullest of many bins is as full as throwing the balls makes it") {
  for (const auto& [mean, bins] : {std::pair{4, 64}, {16, 512}, {400, 32}}) {
    std::vector<int> fullest;
    for (int trial = 0; trial < 101; ++trial) {
      std::vector<int> counts(bins);
      for (int ball = 0; ball < mean * bins; ++ball) ++counts[core::hash(trial, ball) % bins];
      fullest.push_back(std::ranges::max(counts));
    }
    std::ranges::sort(fullest);
    CHECK(sim::fullest_bin(mean, bins) == near(fullest[50], 0.06));
  }
}

TEST_CASE("hashed routing costs what ECMP costs under its median seed") {
  const sim::CollectiveTest far{
      .op = Collective::all_gather, .gpus = 256, .placement = {sim::PlacementPolicy::spread}, .sizes = {Bytes(1e9)}};
  const auto time_under = [&](const std::string& routing, int seed) {
    return seconds_of(ideal,
                      {"cluster.nodes=256", "fabric.switch.radix=32", "fabric.queue_pairs=8",
                       "fabric.routing=" + routing, fmt::format("seed={}", seed)},
                      far);
  };
  std::vector<double> drawn;
  drawn.reserve(21);
  for (int seed = 0; seed < 21; ++seed) drawn.push_back(time_under("ecmp", seed));
  std::ranges::sort(drawn);
  CHECK(time_under("hashed", 0) == near(drawn[10], 0.1));
  CHECK(time_under("hashed", 0) > 1.5 * time_under("adaptive", 0));
}

TEST_CASE("under load plain Ethernet loses most, and spraying or adaptive switches win most of it back") {
  std::map<std::string, double> time;
  for (const std::string technology : {"infiniband", "spectrum-x", "ultra-ethernet", "roce"}) {
    time[technology] = seconds_of("cluster: {nodes: 256, node: {nic_bandwidth: 200 Gb/s}}",
                                  {"fabric.technology=" + technology, "fabric.switch={preset: qm9700}"},
                                  {.op = Collective::all_gather,
                                   .gpus = 2048,
                                   .placement = {sim::PlacementPolicy::random},
                                   .sizes = {Bytes(64e9)}});
  }
  CHECK(time["infiniband"] <= time["spectrum-x"]);
  CHECK(time["spectrum-x"] < time["ultra-ethernet"]);
  CHECK(time["ultra-ethernet"] < time["roce"]);
  CHECK(time["spectrum-x"] / time["roce"] == near(0.60 / 0.95, 0.2));
}

TEST_CASE("an incast loses what congestion control wastes, and a ring does not") {
  const auto slowdown = [](Collective op) {
    const sim::CollectiveTest test{.op = op, .gpus = 5, .sizes = {Bytes(1e9)}};
    return seconds_of(ideal, {"cluster.nodes=5", "fabric.technology.congested_efficiency=0.5"}, test) /
           seconds_of(ideal, {"cluster.nodes=5"}, test);
  };
  CHECK(slowdown(Collective::all_to_all) == near(1 + 3.0 / 4));
  CHECK(slowdown(Collective::all_gather) == near(1));
}

TEST_CASE("a dragonfly's detours carry what its shortest paths cannot") {
  // Eight rings join the same two switches, which have one cable between them.
  const sim::CollectiveTest test{
      .op = Collective::all_gather, .gpus = 16, .groups = 8, .strided = true, .sizes = {Bytes(1e9)}};
  const auto time_under = [&](const std::string& routing) {
    return seconds_of(
        ideal, {"cluster.nodes=136", "fabric={shape: dragonfly, switch: {radix: 32}}", "fabric.routing=" + routing},
        test);
  };
  CHECK(time_under("minimal") == near(8 * 0.5e9 / 50e9));
  CHECK(time_under("adaptive") < time_under("minimal") / 3);
}

TEST_CASE("a Dragonfly+ of radix 8 has groups of four leaves and four spines") {
  const topology::Wiring wiring = topology::build_dragonfly_plus({48, 1, 8, Bandwidth(1)}, {});
  CHECK(wiring.switches_by_tier() == std::vector{12, 12});
  CHECK(wiring.trunks.size() == 48 + 3 * 8);
  CHECK(step_time(example(), {"fabric={shape: dragonfly-plus, switch: {radix: 32}}"}) ==
        near(step_time(example()), 0.05));
}

/// The least that any set of switches can send out for each byte that the traffic sends out of it.
double tightest_cut(const topology::Wiring& wiring, const std::vector<std::pair<int, int>>& pairs) {
  double tightest = HUGE_VAL;
  for (unsigned inside = 1; inside < 1U << wiring.switches.size(); ++inside) {
    const auto holds = [&](int each) { return (inside >> each & 1U) == 1; };
    double capacity = 0;
    for (const auto& trunk : wiring.trunks)
      capacity += holds(trunk.lower) != holds(trunk.upper) ? trunk.rate.value() : 0;
    const auto leaves_it = [&](const auto& pair) {
      return holds(wiring.hosts[pair.first].adapters[0].leaf) && !holds(wiring.hosts[pair.second].adapters[0].leaf);
    };
    if (const auto leaving = std::ranges::count_if(pairs, leaves_it); leaving > 0)
      tightest = std::min(tightest, capacity / static_cast<double>(leaving));
  }
  return tightest;
}

TEST_CASE("on random graphs no traffic beats a cut, with or without detours") {
  for (int seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    const int switches = dice.between(3, 8);
    topology::Wiring wiring{.allows_detours = true};
    for (int each = 0; each < switches; ++each) {
      wiring.switches.push_back({fmt::format("s{}", each)});
      wiring.hosts.push_back({fmt::format("h{}", each), {{each, Bandwidth(100)}}});
      for (int cable = dice.between(1, 3); each > 0 && cable > 0; --cable)
        wiring.trunks.push_back({dice.between(0, each - 1), each, Bandwidth(dice.between(1, 4))});
    }
    std::vector<std::pair<int, int>> pairs(dice.between(1, 6));
    for (auto& [from, to] : pairs) {
      from = dice.between(0, switches - 1);
      to = (from + dice.between(1, switches - 1)) % switches;
    }

    const topology::Fabric fabric(wiring, topology::Routing::adaptive, 0);
    for (const bool detours : {false, true}) {
      std::map<int, double> loads;
      std::vector<int> path;
      for (std::uint64_t flow = 0; const auto& [from, to] : pairs) {
        for (int each = 0; each < fabric.adaptive_paths(); ++each) {
          fabric.route({from, 0}, {to, 0}, flow++, path, detours);
          for (const int link : path) loads[link] += 1.0 / fabric.adaptive_paths();
        }
      }
      double rate = HUGE_VAL;
      for (const auto& [link, load] : loads) rate = std::min(rate, fabric.links()[link].capacity.value() / load);
      INFO(seed);
      CHECK(rate <= tightest_cut(wiring, pairs) * (1 + 1e-9));
      if (pairs.size() == 1 && !detours) CHECK(rate >= tightest_cut(wiring, pairs) / 12);
    }
  }
}

TEST_CASE("a rail-only fabric has no spines, a split NIC saves a tier, and a larger spine needs fewer") {
  const auto fabric_of = [](const Overrides& overrides) { return run("cluster: {nodes: 64}", overrides)["fabric"]; };
  CHECK(fabric_of({"fabric.shape=rail-only"})["switches_by_tier"] == Json{8});
  CHECK(fabric_of({"fabric.upper_switches=[q3400]"})["switches_by_tier"] == Json{16, 2});

  const Overrides large{"cluster.nodes=1024"};
  const Json split = fabric_of({large[0], "fabric.nic_ports=2"});
  CHECK(at(fabric_of(large), "tiers") == 3);
  CHECK(at(split, "tiers") == 2);
  CHECK(at(split, "switches") == 2 * (128 + 64));
  CHECK(at(split, "cables") == 4 * 8192);
  CHECK(at(split, "bisection_bytes_per_s") == near(at(fabric_of(large), "bisection_bytes_per_s")));
}

TEST_CASE("PAT and SHARP spare a small all-gather the ring's hops") {
  const sim::CollectiveTest small{.op = Collective::all_gather, .gpus = 256, .sizes = {Bytes(65536)}};
  const std::string lone = "cluster: {nodes: 256, node: {preset: dgx-h100, gpus: 1, nics: 1}}";
  const double ring = seconds_of(lone, {"collectives.algorithm=ring"}, small);
  CHECK(seconds_of(lone, {}, small) < ring / 1.8);
  CHECK(seconds_of(lone, {"fabric.sharp=true"}, small) < ring / 20);
}

TEST_CASE("a tree between two lone H100s reaches the 36.2 GB/s that was measured at 8 MiB") {
  const double time = seconds_of("cluster: {nodes: 2, node: {preset: dgx-h100, gpus: 1, nics: 1}}",
                                 {"collectives.algorithm=tree"}, {.gpus = 2, .sizes = {8 * mebibyte}});
  CHECK(8 * mebibyte.value() / time == near(36.2e9, 0.1));
}

}  // namespace
}  // namespace racktwin::testing
