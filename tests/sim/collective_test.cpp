#include "sim/collective_test.hpp"

#include <cmath>

#include "testing.hpp"

namespace racktwin::testing {
namespace {

using workloads::Collective;

sim::CollectiveRow row_of(const std::string& yaml, const Overrides& overrides, Collective op, double bytes,
                          sim::CollectiveTest test = {.gpus = 0}) {
  const auto scenario = scenario_of(yaml, overrides);
  test.op = op;
  test.sizes = {Bytes(bytes)};
  if (test.gpus == 0) test.gpus = scenario.cluster.gpus();
  return sim::run_collective_test(scenario, test).front();
}

double ideal_time(const Overrides& overrides, Collective op, double bytes,
                  const sim::CollectiveTest& test = {.gpus = 0}) {
  return row_of(ideal, overrides, op, bytes, test).time.value();
}

const std::string ring = "collectives.algorithm=ring";

}  // namespace

TEST_CASE("a ring all-reduce moves 2(n-1)/n of the buffer over each link") {
  for (const std::string fidelity : {"fidelity=folded", "fidelity=full"}) {
    CHECK(ideal_time({"cluster.nodes=8", ring, fidelity}, Collective::all_reduce, 1e9) == near(0.035));
    CHECK(ideal_time({"cluster.nodes=8", "cluster.node.nic_bandwidth=200 Gb/s", ring, fidelity}, Collective::all_reduce,
                     1e9) == near(0.070));
    CHECK(ideal_time({"cluster.nodes=6", ring, fidelity}, Collective::all_reduce, 600e3) == near(20e-6));
    CHECK(ideal_time({"cluster.nodes=7", ring, fidelity}, Collective::all_reduce, 70e9) == near(2.4));
    CHECK(ideal_time({"cluster.node.gpus=8", ring, fidelity}, Collective::all_reduce, 1e9) == near(1.75 / 450));
  }
}

TEST_CASE("a ring all-reduce adds 2(n-1) hops of latency") {
  CHECK(ideal_time({"cluster.nodes=8", "fabric.technology.latency=10 us", ring}, Collective::all_reduce, 1e9) ==
        near(0.035 + 14 * 10e-6));
}

TEST_CASE("each other collective takes what its bytes on the wire need") {
  const Overrides eight{"cluster.nodes=8"};
  CHECK(ideal_time(eight, Collective::all_gather, 1e9) == near(0.0175));
  CHECK(ideal_time(eight, Collective::reduce_scatter, 1e9) == near(0.0175));
  CHECK(ideal_time(eight, Collective::broadcast, 1e9) == near(0.02));
  CHECK(ideal_time(eight, Collective::reduce, 1e9) == near(0.02));
  CHECK(ideal_time(eight, Collective::sendrecv, 0x1p30) == near(0.021474836));
  const auto all_to_all =
      row_of(ideal, {"cluster.nodes=2", "cluster.node.gpus=8", "cluster.node.nics=8"}, Collective::all_to_all, 1.6e9);
  CHECK(all_to_all.time.value() == near(0.016));
  CHECK(all_to_all.bus_bandwidth.value() == near(93.75e9));
}

TEST_CASE("a double tree sends twice the buffer and SHARP sends it once") {
  CHECK(ideal_time({"cluster.nodes=16", "collectives.algorithm=tree"}, Collective::all_reduce, 1e9) == near(0.04));
  CHECK(ideal_time({"cluster.nodes=2", "collectives.algorithm=tree"}, Collective::all_reduce, 1e9) == near(0.02));
  const auto reduced_in_switches =
      row_of(ideal, {"cluster.nodes=16", "fabric.sharp=true"}, Collective::all_reduce, 1e9);
  CHECK(reduced_in_switches.algorithm == sim::Algorithm::sharp);
  CHECK(reduced_in_switches.time.value() == near(0.02));
}

TEST_CASE("oversubscription slows an all-to-all as it says and spares a rail-local ring") {
  // Leaves of 6 nodes with 2 up-links: of a node's 24 shares, 18 leave the leaf.
  const Overrides tree{"cluster.nodes=24", "fabric.switch.radix=8", "fabric.oversubscription=3", ring};
  CHECK(ideal_time(tree, Collective::all_to_all, 1e9) == near(0.02 * 3 * 18 / 24));
  CHECK(ideal_time(tree, Collective::all_reduce, 1e9) == near(0.02 * 2 * 23 / 24));
  CHECK_SAYS(row_of(ideal, tree, Collective::all_to_all, 1e9).limit, "leaf-0 -> spines");
  // Spread over the leaves, all six of a leaf's ring edges leave it.
  CHECK(ideal_time(tree, Collective::all_reduce, 1e9, {.gpus = 24, .placement = {sim::PlacementPolicy::spread}}) ==
        near(3 * 0.02 * 2 * 23 / 24));
}

TEST_CASE("GPUs that share a NIC contend and several NICs add up") {
  const Overrides shared_nic{"cluster.nodes=2", "cluster.node.gpus=2", ring};
  CHECK(ideal_time(shared_nic, Collective::all_reduce, 1e9, {.gpus = 4, .groups = 2, .strided = true}) == near(0.04));
  CHECK(ideal_time(shared_nic, Collective::all_reduce, 1e9, {.gpus = 2, .placement = {.gpus_per_node = 1}}) ==
        near(0.02));
  CHECK(ideal_time({"cluster.nodes=2", "cluster.node.nics=4", ring}, Collective::all_reduce, 1e9) == near(0.005));
  CHECK(ideal_time({"cluster.nodes=4", "cluster.node.nvlink_domain=4", ring}, Collective::all_reduce, 1e9) ==
        near(1.5 / 450));
}

TEST_CASE("the tuner goes from a low-latency tree to a plain ring as messages grow") {
  const std::string cluster = "cluster: {nodes: 16, node: dgx-a100}";
  const auto small = row_of(cluster, {}, Collective::all_reduce, 1024);
  const auto large = row_of(cluster, {}, Collective::all_reduce, 16e9);
  CHECK(std::pair(small.algorithm, small.protocol) == std::pair(sim::Algorithm::tree, sim::Protocol::ll));
  CHECK(std::pair(large.algorithm, large.protocol) == std::pair(sim::Algorithm::ring, sim::Protocol::simple));
  CHECK(row_of(cluster, {"collectives.protocol=ll"}, Collective::all_reduce, 16e9).time > 1.9 * large.time);
  CHECK(row_of("cluster: {node: dgx-h100}", {}, Collective::all_reduce, 1e9).algorithm == sim::Algorithm::nvls);
  CHECK(row_of("cluster: {node: dgx-h100}", {"collectives.nvls=false"}, Collective::all_reduce, 1e9).algorithm ==
        sim::Algorithm::ring);
}

TEST_CASE("rails with PXN keep an all-to-all off the spines and queue pairs soften ECMP") {
  const auto time = [](const Overrides& overrides) {
    return row_of("{cluster: {nodes: 48}, fabric: {oversubscription: 3}}", overrides, Collective::all_to_all, 1e9).time;
  };
  CHECK(time({"collectives.pxn=false"}) > 2 * time({}));
  CHECK(time({"fabric.rail_optimized=false"}) > 2 * time({}));
  const auto hashed = [](const std::string& routing) {
    return ideal_time({"cluster.nodes=64", "fabric.switch.radix=16", "fabric=" + routing, ring}, Collective::all_reduce,
                      1e9, {.gpus = 64, .placement = {sim::PlacementPolicy::spread}});
  };
  CHECK(hashed("{routing: ecmp}") >= 1.99 * hashed("{routing: adaptive}"));
  CHECK(hashed("{routing: ecmp, queue_pairs: 32}") < 0.75 * hashed("{routing: ecmp}"));
}

TEST_CASE("more bandwidth is never slower and live flows agree with folded ones") {
  for (int seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    const std::string yaml = fmt::format(
        "{{cluster: {{nodes: {}, node: {{preset: dgx-h100, gpus: {}, nics: {}}}}}, fabric: {{switch: {{radix: 12, "
        "latency: 0 s}}, oversubscription: {}, routing: {}}}}}",
        dice.between(1, 12), dice.among({1, 2, 4}), dice.among({1, 2, 4}), dice.among({1, 2}),
        dice.among({"adaptive", "d-mod-k", "ecmp"}));
    const auto op = static_cast<Collective>(dice.between(0, 6));
    const double bytes = std::pow(2, dice.real(8, 33));
    INFO(yaml << " " << core::name_of(op) << " " << bytes);
    const Seconds time = row_of(yaml, {}, op, bytes).time;
    CHECK(row_of(yaml, {"cluster.node.nic_bandwidth=800 Gb/s"}, op, bytes).time <= time);
    CHECK(row_of(yaml, {"cluster.node.interconnect.bandwidth=900 GB/s"}, op, bytes).time <= time);
    // Max-min sharing can leave the busiest link idle for a while when flows differ in size.
    const Seconds live = row_of(yaml, {"fidelity=full"}, op, bytes).time;
    CHECK(live >= 0.999 * time);
    CHECK(live <= 1.25 * time);
  }
}

}  // namespace racktwin::testing
