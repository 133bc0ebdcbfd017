#include "sim/scenario/scenario.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/settings/catalog.hpp"
#include "power/usual_plant.hpp"
#include "sim/scenario/profile.hpp"
#include "topology/shapes/host_list.hpp"

namespace racktwin::sim {

core::Instant Scenario::start_time() const {
  const auto& weather = facility.weather.series;
  if (start) return *start;
  if (scheduler.log && scheduler.log->start) return *scheduler.log->start;
  if (!facility.grid.carbon.series.is_constant()) return facility.grid.carbon.series.begin();
  if (!facility.grid.price.series.is_constant()) return facility.grid.price.series.begin();
  return weather.typical_year || weather.dry_bulb.is_constant() ? *core::midnight({2025, 1, 1})
                                                                : weather.dry_bulb.begin();
}

bool Scenario::has_known_lengths() const {
  return scheduler.log || scheduler.arrivals ||
         std::ranges::any_of(jobs, [](const Job& job) { return job.work().known_length().has_value(); });
}

int Scenario::pool_named(const std::string& pool_name) const {
  for (int index = 0; index < pool_count(); ++index) {
    if (pool(index).written_cluster.name == pool_name) return index;
  }
  return -1;
}

void declare(core::Settings& settings, ClusterSection& cluster) {
  settings.add("name", cluster.name, "What jobs call it beside other pools.");
  settings.add("nodes", cluster.nodes, "Nodes in the cluster. With fabric.import it defaults to the hosts found.")
      .within(1, topology::most_nodes)
      .by_default("1");
  declare(settings, cluster.size);
  settings
      .add("wired_for", cluster.wired_for,
           "Cable the nodes as the first part of a tree for this many, so that growing moves no cable.")
      .within(1, topology::most_nodes)
      .by_default("nodes");
  settings.add("node", cluster.node, "A catalog node, or a GPU in its usual node.")
      .from_catalog("nodes")
      .by_default(topology::default_node);
  settings.add("power_cap", cluster.power_cap, "For each GPU.").within(1, 1e6).by_default("the GPU's limit");
  settings.custom("calibration",
                  "A profile from `racktwin calibrate fit`. Its figures replace the catalog's, and the scenario's own "
                  "replace both.",
                  [&cluster](core::Node& node, core::Reader&) { cluster.calibration = describe_profile(node); });
}

void declare(core::Settings& settings, Scenario& scenario) {
  settings
      .custom(
          "version", "The format's version.",
          [](core::Node& node, core::Reader&) {
            if (core::parse_count(core::Reader::text(node)) == format_version) return;
            throw core::ValueError(fmt::format("this racktwin reads version {}; install a newer one", format_version));
          })
      .by_default("1");
  settings.add("name", scenario.name, "Shown in results.").by_default("the file's name");
  settings.custom("extends", "A scenario to start from. Maps merge and lists replace.",
                  [](core::Node&, core::Reader&) { throw core::ValueError("works only in a file; write it there"); });
  settings
      .custom("start", "When the run begins, as in 2025-03-01T00:00Z.",
              [&scenario](core::Node& node, core::Reader&) {
                scenario.start = core::parse_instant(core::Reader::text(node));
              })
      .by_default("the start of the job log, else of the carbon, price or weather file, else 2025-01-01");
  settings.add("duration", scenario.duration, "The least time to simulate, idle if the jobs end sooner.")
      .within(0, longest_run.value())
      .by_default("until the jobs end; a day without jobs");
  settings.add("seed", scenario.seed, "For hashing, placement, stragglers and jitter.")
      .within(0, 9e15);  // Read as a double.
  settings.add("fidelity", scenario.fidelity,
               "`folded` runs one rank for each class that behaves alike, and `full` every rank.");
  // Read before everything else by resolve_scenario, since prices need it.
  settings
      .custom("exchange_rates", "US dollars for one unit of each currency, as in {EUR: 1.08}.",
              [](core::Node&, core::Reader&) {})
      .by_default("the catalog's");
  settings.add("cluster", scenario.written_cluster, "The nodes.").required();
  settings.add("fabric", scenario.cluster.design, "The network between them.");
  settings.add("collectives", scenario.collectives, "The collective library.")
      .from_catalog("collectives")
      .by_default("nccl");
  settings.add("facility", scenario.facility, "Cooling, weather and the grid.")
      .prepared_by([&scenario](core::Node& node) { power::default_plant(node, scenario.written_cluster.node); });
  settings.add("hall", scenario.hall, "Racks, rows, cables and what else stands on the floor.")
      .from_catalog("halls")
      .by_default("typical");
  settings.add("economics", scenario.economics, "How purchases are spread over time.")
      .from_catalog("economics")
      .by_default("typical");
  settings.add("jobs", scenario.jobs, "What runs.");
  settings.add("scheduler", scenario.scheduler, "The order in which jobs start, and logs of more jobs.");
  settings.add("known_lengths", scenario.known_lengths,
               "The hardware on which logged, synthetic and stated lengths hold.");
  settings.add("failures", scenario.failures, "What breaks, or `none`.");
  settings.add("replicas", scenario.replicas, "Runs with other faults and arrivals, for the spread of the finish date.")
      .within(1, 10'000);
  settings
      .add("storage", scenario.storage,
           "Tiers for data and checkpoints. They replace the catalog's storage power and price for each node.")
      .from_catalog("storage");
  settings.add("pools", scenario.written_pools,
               "Further clusters under the same scheduler: other hardware, or other sites.");
  settings.add("wan", scenario.wan, "This site's link to the others.");
  settings.custom(
      "assumed",
      "In a stored scenario: the values that were defaults, so that its results still list them as assumptions.",
      [](core::Node&, core::Reader&) {});
}

int tier_named(const Scenario& pool, const std::string& name) {
  const auto found = std::ranges::find_if(pool.storage, [&](const topology::StorageTier& tier) {
    return name.empty() ? tier.scope == topology::StorageScope::shared : tier.name == name;
  });
  return found == pool.storage.end() ? -1 : static_cast<int>(found - pool.storage.begin());
}

core::Node load_scenario_document(const std::string& path, const std::vector<std::string>& overrides) {
  return prepare_scenario_document(core::load_document(path), path, overrides);
}

core::Node prepare_scenario_document(core::Node own, const std::string& path,
                                     const std::vector<std::string>& overrides) {
  if (own.kind != core::Node::Kind::map) {
    throw core::InputError(
        own.where, "is not a scenario, which needs at least `cluster:`; `racktwin init` prints one to start from");
  }
  if (own.find("name") == nullptr) own.put("name", core::Node::scalar(std::filesystem::path(path).stem()));
  core::Node document = core::resolve_extends(std::move(own));
  const core::Node* length = first_known_length(document);
  const bool is_inherited = length != nullptr && length->where.file != path;
  const core::Node with_lengths =
      is_inherited ? core::resolve_extends(core::load_document(length->where.file)) : document;

  for (const auto& assignment : overrides) core::assign(document, assignment);
  keep_known_lengths(with_lengths, document);
  return document;
}

core::ExchangeRates exchange_rates_of(const core::Node& document) {
  using core::Node;
  core::ExchangeRates all;
  for (const Node* rates :
       {core::catalog::entry("currencies", "reference").find("dollars_per_unit"), document.find("exchange_rates")}) {
    if (rates == nullptr) continue;
    if (rates->kind == Node::Kind::scalar || rates->kind == Node::Kind::list)
      throw core::ValueError("write it like {EUR: 1.08}");
    for (const auto& rate : rates->children) {
      const double dollars = core::parse_number(core::Reader::text(rate));
      if (!(dollars > 1e-9 && dollars < 1e9) || (rate.key == "USD" && dollars != 1))
        throw core::ValueError(rate.key + " needs its worth in US dollars, above 0");
      std::string code = rate.key;
      for (char& letter : code) letter = static_cast<char>(std::toupper(static_cast<unsigned char>(letter)));
      all.dollars_per_unit[code] = dollars;
    }
  }
  return all;
}

}  // namespace racktwin::sim
