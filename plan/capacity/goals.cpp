#include "plan/capacity/goals.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/scenario/sizing.hpp"

namespace racktwin::plan {
namespace {

using core::Node;

/// `{weather, carbon, price}` as a `facility` section.
Node as_facility(const Node& site) {
  if (site.kind != Node::Kind::map)
    throw core::InputError(
        {{site.where, "site", "write each site like {name: north, weather: lulea, carbon: europe-north1}"}});
  Node facility{.kind = Node::Kind::map, .where = site.where};
  for (const Node& part : site.children) {
    const bool of_grid = part.key == "carbon" || part.key == "price" || part.key == "demand_charge";
    if (part.key != "name") core::assign(facility, (of_grid ? "grid." : "") + part.key, part);
  }
  return facility;
}

/// A GPU's name also stands for its usual node, so `gpu` chooses the node.
void expand_short_keys(Axis& axis) {
  static const std::map<std::string, std::string> full{{"gpu", "cluster.node"},
                                                       {"node", "cluster.node"},
                                                       {"nodes", "cluster.nodes"},
                                                       {"gpus", "cluster.gpus"},
                                                       {"racks", "cluster.racks"},
                                                       {"power", "cluster.power"},
                                                       {"technology", "fabric.technology"},
                                                       {"nics", "cluster.node.nics"},
                                                       {"oversubscription", "fabric.oversubscription"},
                                                       {"cooling", "facility.cooling"},
                                                       {"site", "facility"},
                                                       {"cap", "cluster.power_cap"}};
  for (std::size_t key = 0; key < axis.keys.size(); ++key) {
    for (auto& step : axis.steps) {
      Node& value = step[key].node;
      if (axis.keys[key] == "site") value = as_facility(value);
      if (axis.keys[key] == "cap" && value.text == "none") value = {.where = value.where};
    }
    if (const auto known = full.find(axis.keys[key]); known != full.end()) axis.keys[key] = known->second;
  }
}

}  // namespace

void declare(core::Settings& settings, Limits& limits) {
  settings.add("deadline", limits.deadline, "For the last job's end.").positive();
  settings
      .add("chance", limits.chance, "The least chance of meeting the deadline, given the faults and the model's error.")
      .within(0.01, 0.99)
      .by_default("even");
  settings.add("budget", limits.budget, "For the cost, as `plan.cost` counts it; in a purchase, for the price.")
      .positive();
  settings.add("power", limits.power, "What the site must be built for: every node at its most, on the hottest hour.")
      .positive();
  settings.add("racks", limits.racks, "Of nodes and switches together.").positive();
  settings.add("carbon", limits.carbon, "Operational and embodied.").positive();
  settings.add("wait", limits.wait, "The 95th percentile of the jobs' waits in the queue.");
  settings.add("first_token", limits.first_token, "Its 99th percentile, in every serving job.").positive();
  settings.add("next_token", limits.next_token, "Likewise.").positive();
  settings.add("pue", limits.pue, "At the load that the design has; in a purchase, in its worst year.").within(1, 10);
  settings.add("water", limits.water, "For the run or, in a purchase, for a year, as in 5000 m3.");
  settings.add("floor", limits.floor, "Racks and their aisles.").positive();
}

void declare(core::Settings& settings, Goals& goals) {
  settings.custom("choices",
                  "As `sweep.vary`, with the short keys gpu, node, nodes, gpus, racks, power, nics, technology, "
                  "oversubscription, cooling, site and cap.",
                  [&goals](Node& node, core::Reader&) {
                    goals.choices = read_axes(node);
                    for (Axis& axis : goals.choices) expand_short_keys(axis);
                  });
  settings.add("limits", goals.limits, "What a design must keep to.");
  settings.add("minimize", goals.minimize, "What orders the front.").by_default("cost; in a purchase, npv");
  settings.add(
      "cost", goals.cost,
      "`buy` is the purchase price and the run's running costs; `share` has only the run's share of the price.");
  settings.add("search_layouts", goals.search_layouts,
               "Give each design its fastest layout, in place of the one written.");
  settings.add("growth", goals.growth, "In place of choices and limits: when to buy what, for a demand that grows.");
  settings.add("demand", goals.demand, "Work that comes year after year. With it the plan is of a purchase.");
  settings.add("horizon", goals.horizon, "Of a purchase's accounts.")
      .within(30 * day.value(), 30 * year.value())
      .by_default("economics.hardware_life");
  settings.add("rent", goals.rent,
               "What a purchase may leave to the cloud: growth past its first year, anything or nothing.");
  settings.add("serving_nodes", goals.serving_nodes,
               "Also try each design with its serving on a pool of each of these.");
  settings.add("quotes", goals.quotes, "A purchase's table of prices, with the columns item, price and per.");
  settings.add("accounts", goals.accounts, "Financing, tax, resale and further costs, of a purchase or of growth.");
}

std::vector<Limit> stated(const Limits& limits) {
  std::vector<Limit> all;
  const auto add = [&](const char* name, const char* figure, const auto& limit, auto unit) {
    if (limit) all.push_back({name, figure, *limit / unit});
  };
  add("deadline", limits.chance ? "plan.assured_s" : "duration_s", limits.deadline, Seconds(1));
  add("budget", "plan.cost", limits.budget, Dollars(1));
  add("power", "energy.design_kw", limits.power, kilowatt);
  add("racks", "plan.racks", limits.racks, 1.0);
  add("carbon", "plan.carbon_kg", limits.carbon, Kilograms(1));
  add("wait", "operations.wait_s.p95", limits.wait, Seconds(1));
  add("first_token", "plan.first_token_s", limits.first_token, Seconds(1));
  add("next_token", "plan.next_token_s", limits.next_token, Seconds(1));
  add("pue", "energy.pue", limits.pue, 1.0);
  add("water", "energy.water_l", limits.water, Kilograms(1));
  add("floor", "plan.floor_m2", limits.floor, SquareMetres(1));
  return all;
}

bool is_key_of_size(const std::string& key) {
  return std::ranges::any_of(sim::size_keys, [&](const std::string& own) { return key == "cluster." + own; });
}

std::string figure_of(Objective objective) {
  return std::array{"plan.cost", "duration_s", "energy.facility_kwh", "plan.carbon_kg",
                    "plan.npv"}[static_cast<int>(objective)];
}

void declare_blocks(core::Settings& settings, std::optional<SweepSection>& sweep, std::optional<Goals>& goals) {
  settings.add("sweep", sweep, "What `racktwin sweep` varies.");
  settings.add("plan", goals, "What `racktwin plan` chooses among, and within which limits.");
}

Blocks take_blocks(Node& document) {
  const auto take = [&](const char* key, auto& section) {
    core::Settings settings;
    declare(settings, section);
    if (document.find(key) != nullptr) take_block(document, key, settings);
  };
  Blocks blocks;
  take("sweep", blocks.sweep);
  take("plan", blocks.goals);
  return blocks;
}

Node without_blocks(Node document) {
  take_blocks(document);
  return document;
}

}  // namespace racktwin::plan
