#include <tuple>

#include "sim/collective_test.hpp"
#include "testing.hpp"
#include "topology/export.hpp"
#include "topology/import/ibnetdiscover.hpp"
#include "topology/import/slurm_topology.hpp"
#include "topology/import/smi_topo.hpp"
#include "topology/shapes/host_list.hpp"

namespace racktwin::testing {

using Names = std::vector<std::string>;

TEST_CASE("host lists expand as Slurm's do") {
  CHECK(topology::expand_host_list("r[1-2]n[08-09,11],login") ==
        Names{"r1n08", "r1n09", "r1n11", "r2n08", "r2n09", "r2n11", "login"});
  CHECK(topology::compress_host_list({"n8", "n9", "n10", "n12", "x"}) == "n[8-10],n12,x");
  CHECK_SAYS(complaint([] { std::ignore = topology::expand_host_list("n[9-1]"); }), "rising");
  CHECK_SAYS(complaint([] { std::ignore = topology::expand_host_list("n[1-9999]x[1-9999]"); }), "more than");
}

TEST_CASE("both layouts of ibnetdiscover give the same wiring") {
  const auto records = topology::parse_ibnetdiscover(R"(
Switch 8 "S-01" # "MF0;left:MQM9701/U1" enhanced port 0 lid 1 lmc 0
[1] "H-0a"[1](0a) # "gpu10 mlx5_0" lid 5 4xNDR
[2] "S-02"[2] # "right # 2" lid 2 4xHDR
[8] "H-0c"[1](0c) # "Mellanox Technologies Aggregation Node" lid 9 4xNDR
Switch 8 "S-02" # "right # 2" base port 0 lid 2 lmc 0
[1] "H-0b"[1](0b) # "gpu9 mlx5_0" lid 6 2xNDR
[2] "S-01"[2] # "MF0;left:MQM9701/U1" lid 1 4xHDR
Ca 1 "H-0a" # "gpu10 mlx5_0"
[1](0a) "S-01"[1] # lid 5 lmc 0 "MF0;left:MQM9701/U1" lid 1 4xNDR
)",
                                                     "a");
  const auto ports = topology::parse_ibnetdiscover(R"(
SW 1 1 0x01 4x NDR - CA 5 1 0x0a ( 'MF0;left:MQM9701/U1' - 'gpu10 mlx5_0' )
SW 1 2 0x01 4x HDR - SW 2 2 0x02 ( 'MF0;left:MQM9701/U1' - 'right # 2' )
SW 1 3 0x01 4x ??? 'MF0;left:MQM9701/U1'
SW 2 1 0x02 2x NDR - CA 6 1 0x0b ( 'right # 2' - 'gpu9 mlx5_0' )
SW 2 2 0x02 4x HDR - SW 1 2 0x01 ( 'right # 2' - 'MF0;left:MQM9701/U1' )
)",
                                                   "b");
  const std::string cables =
      "from,from_port,to,to_port,gbps\ngpu9,1,right # 2,1,200\ngpu10,1,left,1,400\nleft,2,right # 2,2,200\n";
  CHECK(export_wiring(records, topology::ExportFormat::cables) == cables);
  CHECK(export_wiring(ports, topology::ExportFormat::cables) == cables);
  CHECK_SAYS(
      complaint([] { std::ignore = topology::parse_ibnetdiscover("Switch 8 \"S-01\" # \"a\"\n[1] \"H-0a\"[1", "f"); }),
      "f:2: this line is cut off");
}

TEST_CASE("an exported topology.conf imports as the same tree") {
  const Folder folder;
  const auto original = scenario_of("cluster: {nodes: 64}").cluster;
  const auto file =
      folder.write("topology.conf", export_wiring(original.fabric->wiring(), topology::ExportFormat::slurm));
  const auto twin = scenario_of("cluster: {}", {"fabric.import=" + file}).cluster;
  CHECK(twin.nodes == 64);
  CHECK(twin.fabric->wiring().switches_by_tier() == std::vector{16, 8});
  CHECK(twin.fabric->bisection(64) == original.fabric->bisection(64));
  CHECK(scenario_of("cluster: {}", {"fabric.import=" + file, "fabric.hosts=node-[8-11]"}).cluster.nodes == 4);
}

TEST_CASE("topology.conf is read in any case and its faults have lines") {
  const auto wiring = topology::parse_slurm_topology(
      "switchname=a nodes=n[1-2] # two\r\nSWITCHNAME=b \\\r\n Nodes = n3\r\nSwitchName=top Switches=a,b "
      "LinkSpeed=9\r\n",
      "f");
  CHECK(wiring.hosts.size() == 3);
  CHECK(wiring.switches_by_tier() == std::vector{2, 1});
  CHECK_SAYS(complaint([] { std::ignore = topology::parse_slurm_topology("\nSwitchName=a Switches=b\n", "f"); }),
             "f:2: b is not defined");
  CHECK_SAYS(complaint([] {
               std::ignore = topology::parse_slurm_topology("SwitchName=a Switches=b\nSwitchName=b Switches=a", "f");
             }),
             "descendant");
}

TEST_CASE("the matrix of nvidia-smi sets the node") {
  const Folder folder;
  const auto node_of = [&](const std::string& matrix) {
    return scenario_of("cluster: {node: dgx-a100}", {"cluster.node.topo=" + folder.write("topo", matrix)}).cluster.node;
  };
  const auto meshed = node_of(
      "\tGPU0\tGPU1\tmlx5_0\tmlx5_1\tCPU Affinity\nGPU0\t X \tNV4\tPIX\tSYS\t0-7\nGPU1\tNV4\t X \tPXB\tSYS\t0-7\n");
  CHECK(meshed.gpus == 2);
  CHECK(meshed.nics == 1);
  CHECK(meshed.interconnect.bandwidth.value() == near(100e9));
  CHECK(node_of("GPU0 GPU1\nGPU0 X PHB\nGPU1 PHB X\n").interconnect.kind == topology::InterconnectKind::pcie);
  CHECK_SAYS(complaint([&] { node_of("GPU0 GPU1 GPU2\nGPU0 X NV4 NV4\nGPU1 NV4 X NV4\n"); }),
             "rows for 2 of its 3 GPUs");
}

TEST_CASE("an import runs a group at its bridges' rate only inside one island") {
  const Folder folder;
  // Eight cards in islands of `island`, with `links` between each two of an island.
  const auto bridged = [&](int island, int links) {
    std::string matrix;
    for (int gpu = 0; gpu < 8; ++gpu) {
      matrix += fmt::format("\nGPU{}", gpu);
      for (int peer = 0; peer < 8; ++peer) {
        const std::string to_another = gpu / island == peer / island ? fmt::format(" NV{}", links) : " SYS";
        matrix += peer == gpu ? " X" : to_another;
      }
    }
    return scenario_of("{cluster: {node: pcie4-server}, collectives: ideal}",
                       {"cluster.node.topo=" + folder.write("topo", matrix)});
  };
  const auto gb_per_s = [](const sim::Scenario& scenario, int gpus, int groups = 1, bool strided = false) {
    const sim::CollectiveTest test{.gpus = gpus, .groups = groups, .strided = strided, .sizes = {Bytes(1e13)}};
    sim::Scenario simple = scenario;
    simple.collectives.algorithm = sim::Algorithm::ring;
    return run_collective_test(simple, test).front().bus_bandwidth.value() / 1e9;
  };

  const auto pairs = bridged(2, 12);
  CHECK(gb_per_s(pairs, 2) == near(12 * 25 * 0.7, 0.01));
  CHECK(gb_per_s(pairs, 8, 4) == near(12 * 25 * 0.7, 0.01));
  CHECK(gb_per_s(pairs, 8, 4, true) == near(32 * 0.4, 0.01));
  CHECK(gb_per_s(pairs, 4) == near(32 * 0.4, 0.01));
  CHECK_SAYS(pairs.warnings.at(0), "NVLink bridges of 300 GB/s");
  CHECK(gb_per_s(bridged(2, 4), 2) == near(56.25 * 0.7, 0.01));
  CHECK(gb_per_s(bridged(4, 6), 4) == near(18 * 25 * 0.7, 0.01));
  CHECK(gb_per_s(bridged(4, 6), 2) == near(6 * 25 * 0.7, 0.01));
  CHECK(gb_per_s(bridged(8, 2), 8) == near(14 * 25 * 0.7, 0.01));
}

TEST_CASE("an import names the hosts that it leaves out") {
  const Folder folder;
  std::string ports;
  int port = 0;
  for (const char* adapter : {"gpu1 a", "gpu1 b", "gpu2 a", "gpu2 b", "gpu3 a", "login a"}) {
    ++port;
    ports += fmt::format("SW 1 {0} 0x01 4x NDR - CA 5 1 0xa{0} ( 'leaf' - '{1}' )\n", port, adapter);
  }
  const std::string yaml = "{cluster: {node: {nics: 2}}, fabric: {import: " + folder.write("ib.txt", ports) + "}}";
  const auto said = [&](const Overrides& overrides) { return core::join(scenario_of(yaml, overrides).warnings, "\n"); };

  CHECK_SAYS(said({}), "2 of 4 hosts are left out: 2 with 1 adapter (gpu3,login); set cluster.nodes");
  CHECK_SAYS(said({"cluster.nodes=1"}), "3 of 4 hosts are left out: 1 with 2 adapters (gpu2), 2 with");
  CHECK_SAYS(said({"cluster.nodes=1", "fabric.hosts=gpu[1-2]"}), "1 of 2 hosts is left out");
  CHECK(said({"fabric.hosts=gpu[1-2]"}).empty());
}

TEST_CASE("an import of scontrol's listing joins nodes to their leaves alone") {
  const auto wiring = topology::parse_slurm_topology(
      "SwitchName=a Level=0 Nodes=n[1-2]\nSwitchName=top Level=1 Nodes=n[1-2] Switches=a\n", "f");
  CHECK(wiring.adapter_count() == 2);
  CHECK_SAYS(complaint([] { std::ignore = topology::parse_slurm_topology("---\n- topology: main\n", "f"); }),
             "neither a tree nor blocks");
}

TEST_CASE("no part of a topology.conf is lost, and its comments say nothing") {
  const auto said = [](const char* text) {
    return complaint([&] { std::ignore = topology::parse_slurm_topology(text, "t"); });
  };
  CHECK_SAYS(said("SwitchName=a Nodes=n1 SwitchName=b Nodes=n2"), "t:1: SwitchName= stands twice");
  CHECK_SAYS(said("SwitchName=a Nodes=n1\nSwitchName=b Nodes=n2,\\"), "t:2: ends in a backslash");
  CHECK_FALSE(topology::lists_blocks("# Use BlockName= for NVL72.\nSwitchName=a Nodes=n1"));
}

TEST_CASE("real uneven fabrics route under every routing") {
  if (skips_without_shared_data()) return;
  for (const char* file : {"ibnetdiscover_ndr_rail_fattree.txt", "ibnetdiscover_ports_qdr_director.txt",
                           "ibnetdiscover_ports_mixed_speed.txt", "slurm_block.conf",
                           "slurm_tree_linkspeed_multiroot.conf", "slurm_tree_small.conf"}) {
    for (const char* routing : {"adaptive", "d-mod-k", "ecmp"}) {
      INFO(file << " " << routing);
      const Json result =
          run("{cluster: {}, jobs: [{model: gpt3-125m}]}",
              {"fabric.import=" + shared("data/topology/") + file, fmt::format("fabric.routing={}", routing)});
      CHECK(at(result, "fabric.bisection_bytes_per_s") > 0);
      CHECK(at(result, "fabric.hot_links.1.utilization") <= 1);
    }
  }
  CHECK_SAYS(refusal("{cluster: {}, jobs: [{model: gpt3-125m}]}",
                     {"fabric.import=" + shared("data/topology/slurm_tree_no_root.conf")}),
             "partitioned");
}

}  // namespace racktwin::testing
