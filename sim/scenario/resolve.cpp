// resolve_scenario: from a document to a checked Scenario.
#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <memory>
#include <set>
#include <tuple>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "core/settings/catalog.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "sim/scenario/doubts.hpp"
#include "sim/scenario/housing.hpp"
#include "sim/scenario/operations_check.hpp"
#include "sim/scenario/pools.hpp"
#include "sim/scenario/profile.hpp"
#include "sim/scenario/scenario.hpp"
#include "sim/scenario/sizing.hpp"
#include "sim/sections/defaults.hpp"
#include "sim/sections/partial_wiring.hpp"
#include "sim/sections/spares.hpp"
#include "topology/import/import.hpp"
#include "topology/import/smi_topo.hpp"

namespace racktwin::sim {
namespace {

using core::Node;

constexpr int most_gpus_in_full = 8192;
constexpr std::size_t most_pools = 256;

class Resolver {
 public:
  explicit Resolver(Node document) : as_written_(document), document_(std::move(document)) {}

  Scenario resolve() && {
    attempt("cluster.calibration", [&] {
      if (const auto shadowed = apply_profile(document_); !shadowed.empty()) {
        warn("cluster.calibration",
             "the scenario sets " + core::join(shadowed, ", ") + " itself, which comes before the profile");
      }
    });
    attempt("exchange_rates", [&] { reader_.rates = exchange_rates_of(document_); });
    reader_.read(document_, scenario_);
    if (reader_.clean("cluster") && reader_.clean("fabric")) build_cluster();
    load_series();
    attempt("facility.cooling", [&] { power::check(scenario_.facility.cooling); });
    if (scenario_.failures.trace_nodes || !scenario_.failures.trace.absolute.empty())
      attempt("failures.trace", [&] { load_fault_trace(scenario_.failures); });
    add_pools();
    if (scenario_.cluster.fabric && reader_.clean("cluster") && reader_.clean("fabric") &&
        scenario_.pools.size() == scenario_.written_pools.size()) {
      complete_jobs();
      complete_operations();
    }
    reader_.throw_if_faulty();

    const Failures& failures = scenario_.failures;
    scenario_.failures.spares = failures.stated_spares
                                    ? *failures.stated_spares
                                    : enough_spares(nodes_down(failures, scenario_.cluster), scenario_.cluster.nodes);
    house();
    for (Scenario& pool : scenario_.pools) pool.start = scenario_.start_time();
    set_speeds(scenario_);
    note_defaults(as_written_, document_);
    note_rates();
    scenario_.rates = reader_.rates;
    scenario_.resolved = std::move(document_);
    for (const auto& [key, message] : doubts(scenario_)) warn(key, message);
    for (const auto& hidden : schedule_outages(scenario_)) warn("facility.outages", hidden);
    take_pool_warnings();
    spread_federated_jobs(scenario_);
    add_annexes(scenario_);
    return std::move(scenario_);
  }

 private:
  void attempt(const std::string& key, const std::function<void()>& action) {
    if (reader_.clean(key)) reader_.attempt(document_.nearest(key), key, action);
  }

  void refuse(const std::string& key, const std::string& message) {
    reader_.error({document_.nearest(key).where, key, message});
  }

  void warn(const std::string& key, const std::string& message) { scenario_.warnings.push_back(key + ": " + message); }

  void note_rates() {
    core::Names notes;
    const Node* own = document_.find("exchange_rates");
    for (const auto& currency : reader_.rates.used) {
      const bool is_own =
          own != nullptr && (own->find(currency) != nullptr || own->find(core::lower(currency)) != nullptr);
      notes.push_back(fmt::format(
          "1 {} = {} USD ({})", currency, reader_.rates.dollars_per_unit[currency],
          is_own ? "the scenario's rate"
                 : "the catalog's rate for " + core::catalog::entry("currencies", "reference").text_of("date")));
    }
    scenario_.rates_note = core::join(notes, "; ");
  }

  /// The default switch depends on the NICs, so it is chosen once they are known.
  void choose_switch() {
    auto& design = scenario_.cluster.design;
    Node& fabric = *document_.find("fabric");
    Node& written = fabric.find("switch") != nullptr ? *fabric.find("switch") : fabric.put("switch", {});
    if (written.find("name") != nullptr) return;
    const Bandwidth nic = scenario_.cluster.node.nic_bandwidth;
    written.put("preset", Node::scalar(topology::matching_switch(design.technology, nic)));
    if (written.find("port_bandwidth") == nullptr)
      written.put("port_bandwidth", Node::scalar(core::write_quantity(nic.value(), Bandwidth::dimension)));
    core::Settings settings;
    declare(settings, design.switch_model.emplace());
    reader_.read_section(written, settings, "switches");
  }

  topology::Wiring wire() {
    auto& cluster = scenario_.cluster;
    if (cluster.design.import.absolute.empty()) {
      if (!cluster.design.hosts.empty())
        throw core::ValueError("`hosts` chooses among imported hosts; add `import` or remove it");
      topology::Cluster whole = cluster;
      whole.nodes = scenario_.written_cluster.wired_for.value_or(cluster.nodes);
      if (whole.nodes != cluster.nodes && !whole.design.stated_shape)
        whole.design.stated_shape = topology::FabricShape::fat_tree;
      if (whole.nodes != cluster.nodes && whole.design.shape() != topology::FabricShape::fat_tree)
        throw core::ValueError("only a fat tree can be wired for more nodes; remove cluster.wired_for");
      if (whole.nodes < cluster.nodes)
        throw core::ValueError("cluster.wired_for is below cluster.nodes; raise it or remove it");
      return whole.nodes == cluster.nodes ? topology::generate_wiring(cluster)
                                          : first_part_of(topology::generate_wiring(whole), cluster.nodes);
    }
    if (scenario_.written_cluster.wired_for)
      throw core::ValueError("an imported fabric is wired already; remove cluster.wired_for");
    auto imported = topology::import_fabric(
        {scenario_.written_cluster.nodes.value_or(0), cluster.node.nics, 0, cluster.link_rate()}, cluster.design);
    cluster.nodes = imported.nodes;
    for (const auto& warning : imported.warnings) warn("fabric.import", warning);
    return std::move(imported.wiring);
  }

  void build_cluster() {
    auto& cluster = scenario_.cluster;
    const auto& design = cluster.design;
    cluster.nodes = scenario_.written_cluster.nodes.value_or(1);
    attempt("cluster.node.topo",
            [&] { cluster.node = topology::with_imported_topology(scenario_.written_cluster.node); });
    if (!reader_.clean("cluster")) return;
    for (const auto& warning : topology::imported_topology_warnings(cluster.node)) warn("cluster.node.topo", warning);
    attempt("fabric.switch", [&] { choose_switch(); });
    if (1LL * std::max(cluster.nodes, scenario_.written_cluster.wired_for.value_or(0)) *
            std::max(cluster.node.gpus, cluster.node.nics) >
        core::most_gpus) {
      return refuse("cluster.nodes",
                    fmt::format("the limit is {} GPUs or NICs; use fewer nodes", core::grouped(core::most_gpus)));
    }
    if (cluster.node.nics == 0 && cluster.nodes > cluster.node.nvlink_domain)
      refuse("cluster.node.nics", "nodes in different NVLink domains need NICs; give at least 1");
    if (cluster.node.nics % design.planes != 0)
      refuse("fabric.planes",
             fmt::format("{} does not divide a node's {} NICs; give a divisor", design.planes, cluster.node.nics));
    for (std::size_t tier = 0; tier < design.upper_switches.size(); ++tier) {
      if (design.upper_switches[tier].port_bandwidth.value_or(cluster.cable_rate()) < cluster.cable_rate())
        refuse(fmt::format("fabric.upper_switches.{}", tier),
               "its ports are slower than the leaves' cables; choose a faster one, or give fabric.breakout");
    }
    if (design.nic_ports > 1 && !design.import.absolute.empty())
      refuse("fabric.nic_ports", "an imported fabric lists each port itself; remove it");
    if (design.sharp && !design.technology.has_sharp)
      refuse("fabric.sharp", design.technology.name + " switches cannot reduce; use infiniband or set it to false");
    attempt(design.import.absolute.empty() ? "fabric" : "fabric.import", [&] {
      topology::Wiring wiring = wire();
      wiring.slot = cluster.node.slot_bandwidth();
      for (std::size_t i = 0; i < design.faults.size(); ++i)
        attempt(fmt::format("fabric.faults.{}", i), [&] { topology::apply(design.faults[i], wiring); });
      cluster.fabric = std::make_shared<topology::Fabric>(std::move(wiring), design.routing(), scenario_.seed);
    });
  }

  /// A job whose placement does not depend on others can be checked for a partition now.
  void check_reachable(const Job& job) const {
    const auto& cluster = scenario_.home_of(job).cluster;
    if (cluster.design.faults.empty() && cluster.design.import.absolute.empty()) return;
    const auto domains = by_domain(cluster, place(*job.gpus, job.grouped_placement(), cluster, {}, scenario_.seed));
    for (std::size_t i = 1; i < domains.size(); ++i)
      std::ignore = cluster.fabric->switch_hops(cluster.node_of(domains[0][0]), cluster.node_of(domains[i][0]));
  }

  void complete_jobs() {
    std::set<std::string> names;
    for (int index = 0; index < core::count_of(scenario_.jobs); ++index) {
      Job& job = scenario_.jobs[index];
      const std::string key = fmt::format("jobs.{}", index);
      if (job.name.empty()) job.name = fmt::format("job-{}", index);
      if (!names.insert(job.name).second) refuse(key + ".name", "another job has this name; rename one");
      if (!reader_.clean(key)) continue;
      for (const auto& [inner, message] :
           complete_in_pools(scenario_, index, document_.find("jobs")->children[index])) {
        refuse(inner.empty() ? key : fmt::format("{}.{}", key, inner), message);
      }
      if (!job.gpus || job.work().known_length()) continue;
      if (scenario_.fidelity == Fidelity::full && reader_.clean(key) &&
          job.work().lockstep_gpus(*job.gpus) > most_gpus_in_full) {
        refuse("fidelity",
               fmt::format("full runs every rank, and is limited to {} GPUs a job; use folded", most_gpus_in_full));
      }
      attempt(key, [&] { check_reachable(job); });
    }
  }

  void add_pools() {
    if (scenario_.written_pools.size() > most_pools)
      return refuse("pools", fmt::format("the limit is {}; list fewer", most_pools));
    for (const char* inherited :
         {"collectives", "facility", "hall", "economics", "failures", "storage", "wan", "exchange_rates"}) {
      if (!reader_.clean(inherited)) return;
    }
    const bool has_default_plant = was_left_to_default(as_written_, document_, "facility.cooling");
    for (std::size_t index = 0; index < scenario_.written_pools.size(); ++index) {
      const std::string key = fmt::format("pools.{}", index);
      attempt(key, [&] {
        const PoolSection& section = scenario_.written_pools[index];
        scenario_.pools.push_back(
            resolve_pool(document_, has_default_plant, section, document_.find("pools")->children[index]));
      });
    }
  }

  /// What a pool inherits has been said already.
  void take_pool_warnings() {
    for (Scenario& pool : scenario_.pools) {
      for (const auto& warning : std::exchange(pool.warnings, {})) {
        if (std::ranges::count(scenario_.warnings, warning) == 0) warn(pool.name, warning);
      }
    }
  }

  void complete_operations() {
    for (const char* section : {"jobs", "scheduler", "storage", "pools"}) {
      if (!reader_.clean(section)) return;
    }
    for (const auto& [key, message] : operations_conflicts(scenario_)) refuse(key, message);
    if (!scenario_.scheduler.job_log) return;
    attempt("scheduler.job_log", [&] {
      for (const auto& assumption : load_job_log(scenario_)) warn("scheduler.job_log", assumption);
    });
  }

  void house() {
    power::apply_redundancy(scenario_.facility);
    if (const auto thinned = thin_racks(scenario_)) warn("cluster.node.per_rack", *thinned);
    attempt("hall", [&] { scenario_.floor = std::make_shared<topology::Floor>(floor_of(scenario_)); });
    reader_.throw_if_faulty();
  }

  void load_series() {
    const auto load = [&](const std::string& key, const std::function<core::Names()>& read) {
      attempt(key, [&] {
        for (const auto& assumption : read()) warn(key, assumption);
      });
    };
    auto& facility = scenario_.facility;
    load("facility.weather", [&] { return power::load(facility.weather); });
    load("facility.grid.carbon", [&] { return power::load(facility.grid.carbon); });
    load("facility.grid.price", [&] { return power::load(facility.grid.price, reader_.rates); });
  }

  Node as_written_;
  Node document_;
  Scenario scenario_;
  core::Reader reader_;
};

}  // namespace

Scenario resolve_scenario(Node document) {
  if (document.kind == Node::Kind::scalar || document.kind == Node::Kind::list)
    throw core::InputError(document.where, "is not a scenario; write `key: value` lines, starting with `cluster:`");
  size_in_nodes(document);
  return Resolver(std::move(document)).resolve();
}

}  // namespace racktwin::sim
