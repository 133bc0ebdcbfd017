#include "sim/scenario/sizing.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/limits.hpp"
#include "core/spoken.hpp"
#include "sim/scenario/as_built.hpp"
#include "sim/scenario/scenario.hpp"
#include "topology/shapes/host_list.hpp"

namespace racktwin::sim {
namespace {

std::optional<core::Node> prevailing_size(const core::Node& cluster) {
  std::optional<core::Node> chosen;
  for (const core::Node& child : cluster.children) {
    if (std::ranges::count(size_keys, child.key) == 0 || child.kind == core::Node::Kind::null) continue;
    if (chosen && !chosen->is_override && !child.is_override && chosen->where.file == child.where.file)
      throw core::InputError({{child.key_where, "cluster." + child.key,
                               fmt::format("cluster.{} gives the size too; keep one", chosen->key)}});
    if (!chosen || child.is_override || !chosen->is_override) chosen = child;
  }
  return chosen;
}

Scenario hardware_of(const core::Node& document, int nodes) {
  core::Node bare = document.only({"cluster", "fabric", "facility", "hall", "failures", "storage", "exchange_rates"});
  core::assign(bare, fmt::format("cluster.nodes={}", nodes));
  if (core::Node* hall = bare.find("hall")) hall->erase("rack_table");
  if (core::Node* facility = bare.find("facility")) facility->erase("outages");
  return resolve_scenario(std::move(bare));
}

/// The draw is nearly in proportion to the nodes, so each guess is scaled to the limit, between sizes known to fit and
/// known not to.
int nodes_within(const core::Node& document, const topology::Node& node, const core::Node& written, Watts limit) {
  const int together = nodes_sold_together(node);
  int fitting = 0;
  int too_many = std::min<int>(topology::most_nodes, core::most_gpus / std::max(node.gpus, node.nics)) / together + 1;
  for (int units = 1; too_many - fitting > 1;) {
    const Scenario sized = hardware_of(document, units * together);
    const Watts draw = AsBuilt(sized).site_draw(sized.power_cap());
    (draw <= limit ? fitting : too_many) = units;
    if (too_many == 1)
      throw core::InputError({{written.where, "cluster.power",
                               fmt::format("the smallest such cluster needs {}; give more", core::spoken(draw))}});
    units = static_cast<int>(std::max(fitting + 1.0, std::min(units * (limit / draw), too_many - 1.0)));
  }
  return fitting * together;
}

}  // namespace

void size_in_nodes(core::Node& document) {
  core::Node* cluster = document.find("cluster");
  const auto written = cluster != nullptr ? prevailing_size(*cluster) : std::nullopt;
  if (!written) return;
  for (const std::string key : size_keys) {
    if (key != "nodes" || written->key != "nodes") cluster->erase(key);
  }
  if (written->key == "nodes") return;

  ClusterSize size;
  core::Node section;
  section.put(written->key, *written);
  core::Reader reader;
  reader.attempt(section, "cluster", [&] { reader.read(section, size); });
  reader.throw_if_faulty();

  const topology::Node node = hardware_of(document.only({"cluster", "exchange_rates"}), 1).cluster.node;
  const int nodes = size.gpus    ? nodes_for_gpus(node, *size.gpus)
                    : size.racks ? *size.racks * node.per_rack
                                 : nodes_within(document, node, *written, *size.power);
  cluster->put("nodes", core::Node::scalar(std::to_string(nodes), written->where));
}

}  // namespace racktwin::sim
