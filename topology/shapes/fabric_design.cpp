#include "topology/shapes/fabric_design.hpp"

#include <fmt/core.h>

#include "core/text.hpp"
#include "topology/hardware/typical.hpp"

namespace racktwin::topology {
namespace {

double parse_ratio(const std::string& text) {
  const auto sides = core::split(text, ':');
  const double ratio = core::parse_number(sides.front()) / (sides.size() == 2 ? core::parse_number(sides.back()) : 1);
  if (sides.size() > 2 || !(ratio >= 1 && ratio <= 1000)) {
    throw core::ValueError(
        fmt::format("'{}' is not from 1 to 1000 down-links for each up-link; write it like 2 or 2:1", text));
  }
  return ratio;
}

}  // namespace

void declare(core::Settings& settings, SwitchModel& model) {
  settings.typical = typical_switch;
  settings.add("name", model.name, "Shown in results.");
  settings.add("radix", model.radix, "Ports.").within(4, 1e5);
  settings.add("port_bandwidth", model.port_bandwidth, "Links run at the slower of this and the NIC.")
      .positive()
      .by_default("the NIC's");
  settings.add("latency", model.latency, "From port to port.");
  settings.add("rack_units", model.rack_units, "Height.").within(1, 42);
  settings.add("ports_a_module", model.ports_a_module, "2 where it takes twin-port optics.").within(1, 8);
  settings.add("power", model.power, "Typical draw without optics.");
  settings.add("optic_power", model.optic_power, "One end of an optical link.");
  settings.add("price", model.price, "One switch.");
  settings.add("optic_price", model.optic_price, "One end of an optical link.");
  settings.add("cable_price", model.cable_price, "One fibre or copper cable.");
  settings.add("embodied", model.embodied, "CO2e emitted in making one switch.");
}

void declare(core::Settings& settings, Technology& technology) {
  settings.typical = typical_technology;
  settings.add("name", technology.name, "Shown in results.");
  settings.add("latency", technology.latency,
               "From GPU to GPU over the NICs with the LL protocol, without the switches.");
  settings.add("efficiency", technology.efficiency, "Share of the line rate that carries data.").share();
  settings
      .add("job_efficiency", technology.job_efficiency,
           "Share of that benchmark's rate that a running job gets from it.")
      .share();
  settings
      .add("further_nic_efficiency", technology.further_nic_efficiency,
           "Where a GPU has several NICs, the share of each but the first that a running job uses.")
      .share();
  settings.add(
      "message_time", technology.message_time,
      "Least time for each token that a GPU sends by itself, as DeepEP does. It is long where a CPU must post it.");
  settings.add("eager_limit", technology.eager_limit, "A larger message waits for its receiver before it is sent.")
      .by_default("none");
  settings.add("rendezvous", technology.rendezvous, "What that adds to each hop.");
  settings.add("stall", technology.stall,
               "For which a node now and then holds up such a message, and with it a whole collective.");
  settings.add("shape", technology.shape, "Its usual one.");
  settings.add("routing", technology.routing, "Likewise.");
  settings.add("queue_pairs", technology.queue_pairs, "Likewise.").within(1, 1024);
  settings
      .add("balance", technology.balance,
           "Under adaptive routing, the mean load of parallel cables over the fullest one's.")
      .share();
  settings
      .add("congested_efficiency", technology.congested_efficiency,
           "Share of a link's rate that its congestion control keeps where many flows meet.")
      .share();
  settings.add("has_manager", technology.has_manager,
               "Whether a fabric of several switches needs appliances to run it.");
  settings.add("has_sharp", technology.has_sharp, "Whether its switches can reduce.");
  settings.add("has_ll128", technology.has_ll128,
               "Whether it delivers 128 bytes in order, as the LL128 protocol needs.");
  settings.add("switches", technology.switches, "Catalog switches to choose the default from, slowest first.");
}

void declare(core::Settings& settings, Fault& fault) {
  settings.add("switch", fault.switch_name, "A switch, such as spine-0.");
  settings.add("link", fault.link, "The two ends of a link, such as [leaf-0, spine-1] or [node-3, leaf-0].");
  settings.add("cables", fault.cables, "How many of the parallel cables between those ends.")
      .positive()
      .by_default("all");
  settings.add("capacity", fault.capacity, "Share of the bandwidth that is left; 0 is dead.").within(0, 1);
}

void declare(core::Settings& settings, FabricDesign& design) {
  settings.add("technology", design.technology, "The kind of network.")
      .from_catalog("technologies")
      .by_default("infiniband");
  settings.add("switch", design.switch_model, "The switch of the leaves, and of any tier that has no other.")
      .from_catalog("switches")
      .by_default("one that matches the NICs");
  settings
      .add("upper_switches", design.upper_switches,
           "Those of a fat tree's further tiers, spine first. The last also serves any above.")
      .from_catalog("switches");
  settings.add("shape", design.stated_shape, "How a generated fabric's switches are joined.")
      .by_default("the technology's");
  settings
      .custom("oversubscription",
              "Down-links for each up-link at the leaves, as 2 or 2:1; or a list by tier, leaf first. In a dragonfly, "
              "node links for each link to another group.",
              [&design](core::Node& node, core::Reader&) {
                design.oversubscription.clear();
                for (const auto& item : core::Reader::items(node)) {
                  design.oversubscription.push_back(parse_ratio(core::Reader::text(item)));
                }
              })
      .by_default("1");
  settings.add("rail_optimized", design.rail_optimized,
               "A leaf joins the same NIC of many nodes. If false, all NICs of a few.");
  settings.add("planes", design.planes, "Separate fabrics that a node's NICs are dealt to.").within(1, 128);
  settings
      .add("nic_ports", design.nic_ports, "Ports that each NIC is split into. Each goes to its own copy of the fabric.")
      .within(1, 16);
  settings.add("breakout", design.stated_breakout, "Cables that each port of a leaf is split into.")
      .within(1, 16)
      .by_default("nic_ports");
  settings.add("routing", design.stated_routing, "How flows choose among up-links.").by_default("the technology's");
  settings.add("queue_pairs", design.stated_queue_pairs, "Connections that `ecmp` and `hashed` deal each flow into.")
      .within(1, 1024)
      .by_default("the technology's");
  settings.add("sharp", design.sharp, "Reduce in the switches.");
  settings.add("faults", design.faults, "Dead or degraded switches and links.");
  settings.add("import", design.import,
               "Output of `ibnetdiscover`, or a Slurm topology.conf, in place of a generated tree.");
  settings.add("hosts", design.hosts, "Which imported hosts are the cluster's nodes, as in node[001-064].")
      .by_default("those with the most adapters");
}

std::string matching_switch(const Technology& technology, Bandwidth nic) {
  for (const auto& name : technology.switches) {
    if (core::from_catalog<SwitchModel>("switches", name).port_bandwidth.value_or(nic) >= nic) return name;
  }
  return technology.switches.empty() ? "qm9700" : technology.switches.back();
}

}  // namespace racktwin::topology
