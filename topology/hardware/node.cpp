#include "topology/hardware/node.hpp"

#include "core/settings/catalog.hpp"
#include "topology/hardware/typical.hpp"

namespace racktwin::topology {
namespace {

/// A map with only some figures changes the node's own GPU instead.
bool names_a_gpu(const core::Node* gpu) {
  return gpu != nullptr &&
         (gpu->kind == core::Node::Kind::scalar || gpu->find("preset") != nullptr || gpu->find("name") != nullptr ||
          (gpu->find("memory") != nullptr && gpu->find("memory_bandwidth") != nullptr && gpu->find("peak") != nullptr));
}

/// A node that names no preset takes the rest from its GPU's usual node. A GPU's name alone is such a node too.
void default_to_usual_node(core::Node& node) {
  if (node.kind == core::Node::Kind::scalar) node.put("preset", core::Node::scalar(node.text));
  if (const std::string name = node.text_of("preset");
      !core::catalog::has("nodes", name) && core::catalog::has("gpus", name)) {
    core::Node gpu = core::Node::scalar(name, node.where);
    if (const core::Node* changes = node.find("gpu")) core::merge(gpu, *changes);
    node.put("gpu", gpu);
    node.erase("preset");
  }
  const bool described_whole = node.find("name") != nullptr && node.find("interconnect") != nullptr;
  if (described_whole || node.find("preset") != nullptr || !names_a_gpu(node.find("gpu"))) return;
  core::Node gpu = *node.find("gpu");
  std::string usual =
      default_node;  // For a GPU that names none, and so that a misspelt GPU gets one error and no more.
  if (core::catalog::has("gpus", gpu.kind == core::Node::Kind::map ? gpu.text_of("preset") : gpu.text)) {
    core::catalog::expand(gpu, "gpus");
  }
  if (gpu.find("usual_node") != nullptr) usual = gpu.text_of("usual_node");
  core::Node full = core::Node::scalar(usual, node.where);
  core::catalog::expand(full, "nodes");
  full.erase("gpu");
  full.key = node.key;
  core::merge(full, node);
  node = full;
}

}  // namespace

Frequency Node::fault_rate() const {
  const double of_gpus = gpu.mtbf ? gpus / gpu.mtbf->value() : 0;
  const double of_host = host.mtbf ? 1 / host.mtbf->value() : 0;
  return Frequency(of_gpus + of_host);
}

void declare(core::Settings& settings, Interconnect& interconnect) {
  settings.add("kind", interconnect.kind, "A mesh gives part of a node only the links among that part.");
  settings
      .add("bandwidth", interconnect.bandwidth, "Of one GPU, in one direction: half of the vendor's two-way figure.")
      .positive()
      .required();
  settings.add("links", interconnect.links, "NVLinks that make up that bandwidth.").within(1, 1024);
  settings.add("efficiency", interconnect.efficiency, "Share of it that a ring reaches with large messages.").share();
  settings
      .add("nvls_efficiency", interconnect.nvls_efficiency, "The same for reductions in the NVSwitch; 0 without NVLS.")
      .within(0, 1);
  settings.add("launch", interconnect.launch, "Time to start a collective with the LL protocol.");
  settings.add("hop", interconnect.hop, "Latency from GPU to GPU with the LL protocol.");
  settings.add("chunk", interconnect.chunk,
               "Cost of pipelining: a transfer of wire time W takes 2 sqrt(W x chunk) more.");
  settings.add("low_latency_ceiling", interconnect.low_latency_ceiling, "Most bus bandwidth that LL reaches.")
      .positive();
  settings.add("dimensions", interconnect.dimensions, "Of a torus. Each takes two of a chip's links.").within(1, 3);
  settings.add("wrap", interconnect.wrap, "A torus closes its rings in slices whose sides are all multiples of this.")
      .within(1, 64);
}

void declare(core::Settings& settings, Host& host) {
  settings.add("cpu_idle", host.cpu_idle, "All CPUs, idle.");
  settings.add("cpu_busy", host.cpu_busy, "All CPUs, while they drive a job.");
  settings.add("cores", host.cores, "Of all CPUs.").within(1, 1e4);
  settings.add("dram", host.dram, "All host memory.");
  settings.add("nic", host.nic, "One compute NIC.");
  settings.add("other", host.other, "NVSwitches, PCIe switches, local drives and the boards.");
  settings.add("storage", host.storage, "The node's share of the cluster's shared storage.");
  settings.add("disk_bandwidth", host.disk_bandwidth, "Reading from the local drives.").positive();
  settings.add("fan_share", host.fan_share, "Fan power for each watt that the node gives to air.").within(0, 1);
  settings.add("supply_efficiency", host.supply_efficiency, "Of the node's power supplies.").within(0.5, 1);
  settings
      .add("mtbf", host.mtbf,
           "Mean time between the faults that stop a job and are not a GPU's: software, cables, maintenance.")
      .within(1, 1e15)
      .by_default("never");
  settings.add("repair", host.repair, "Mean time for which a failed node is away.").within(0, year.value());
  settings
      .add("metered_idle", host.metered_idle,
           "A factor on what the whole node draws when idle, from `reconcile --fit`.")
      .within(1e-4, 1e4);
  settings.add("metered_load", host.metered_load, "Likewise on what work adds to that.").within(1e-4, 1e4);
  settings.add("price", host.price, "The node without GPUs and compute NICs.");
  settings.add("nic_price", host.nic_price, "One compute NIC.");
  settings.add("embodied", host.embodied, "CO2e emitted in making the node without its GPUs.");
}

void declare(core::Settings& settings, Node& node) {
  settings.normalise = default_to_usual_node;
  settings.typical = typical_node;
  settings.add("name", node.name, "Shown in results.");
  settings.add("gpu", node.gpu, "The accelerator.").from_catalog("gpus").required();
  settings.add("gpus", node.gpus, "GPUs in a node.").within(1, 128);
  settings.add("nics", node.nics, "Compute NICs in a node. GPUs share them, or have several.").within(0, 128);
  settings.add("nic_bandwidth", node.nic_bandwidth, "Of one NIC, in one direction.").positive();
  settings.add("interconnect", node.interconnect, "NVLink, Infinity Fabric or PCIe between the GPUs.").required();
  settings.add("nvlink_domain", node.nvlink_domain, "Nodes that one NVLink fabric or torus joins: 18 in an NVL72 rack.")
      .within(1, 4096);
  settings.add("pcie_bandwidth", node.pcie_bandwidth, "Of one GPU's PCIe link, in one direction.").positive();
  settings.add("nic_slot", node.nic_slot, "What one NIC's PCIe link carries, in one direction. The NIC is no faster.")
      .positive()
      .by_default("pcie_bandwidth");
  settings.add("topo", node.topo, "Output of `nvidia-smi topo -m`. It sets gpus, nics and the interconnect.");
  settings.add("storage_nics", node.storage_nics, "Ports on the storage network.").within(0, 16);
  settings.add("per_rack", node.per_rack, "Nodes in a rack.").within(1, 256);
  settings.add("rack_units", node.rack_units, "Its height; 0 if it comes in its maker's own cabinet.").within(0, 60);
  settings.add("weight", node.weight, "With its share of a rack's own switches and power shelves.");
  settings.add("liquid_cooled", node.liquid_cooled, "It has cold plates, and cannot run on air alone.");
  settings.add("host", node.host, "Everything in the node but its GPUs.");
}

}  // namespace racktwin::topology
