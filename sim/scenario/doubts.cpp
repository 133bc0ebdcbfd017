#include "sim/scenario/doubts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "core/spoken.hpp"
#include "sim/scenario/profile.hpp"
#include "sim/sections/defaults.hpp"

namespace racktwin::sim {
namespace {

class Review {
 public:
  explicit Review(const Scenario& scenario) : scenario_(scenario), rules_(scenario.scheduler) {}

  std::vector<core::Conflict> run() && {
    for (int index = 0; const Job& job : scenario_.jobs) {
      doubts_.section = fmt::format("jobs.{}.", index++);
      job.work().doubt(scenario_.home_of(job).cluster.node, doubts_);
      doubt_terms(job);
    }
    doubts_.section.clear();
    doubt_cluster();
    doubt_fabric();
    // A scenario without work is a pool, or a description of hardware for others to extend.
    if (scenario_.has_work()) {
      doubt_scheduler();
      doubt_failures();
    }
    return std::move(doubts_.found);
  }

 private:
  [[nodiscard]] bool draws_faults() const {
    return scenario_.failures.draws_faults() ||
           std::ranges::any_of(scenario_.pools, [](const Scenario& pool) { return pool.failures.draws_faults(); });
  }
  [[nodiscard]] bool anything_fails() const {
    return draws_faults() || scenario_.failures.expected_rate(scenario_.cluster.node) > Frequency{};
  }
  [[nodiscard]] bool has_flexible_log() const {
    return rules_.shifting && rules_.shifting->flexible > 0 && (rules_.log || rules_.arrivals);
  }

  void doubt_checkpoint(const std::string& key, const std::optional<Checkpoint>& checkpoint, bool can_fail) {
    doubts_.add(checkpoint && checkpoint->enabled && !checkpoint->every && !can_fail, key,
                "`every: auto` writes none where nothing fails; give an interval, or add failures.node_mtbf");
  }

  void doubt_terms(const Job& job) {
    doubt_checkpoint("checkpoint", job.terms.checkpoint, job.work().known_length() ? draws_faults() : anything_fails());
    doubts_.needs(rules_.backfills() || rules_.shifting, {"time_limit"}, "scheduler.policy: backfill");
    doubts_.needs(job.terms.federation && job.terms.federation->exchange == FederatedExchange::server,
                  {"federation.server_bandwidth"}, "exchange: server");
  }

  void doubt_fabric() {
    const topology::Cluster& cluster = scenario_.cluster;
    const topology::FabricDesign& design = cluster.design;
    const topology::Node& node = cluster.node;
    const topology::FabricDesign usual;
    const bool has_fabric = cluster.nodes > node.nvlink_domain;
    doubts_.add(
        has_fabric && node.slot_bandwidth() < cluster.link_rate() * 0.999, "cluster.node.nic_bandwidth",
        fmt::format("the NIC's slot carries {:g} Gb/s, and holds it to that; set cluster.node.nic_slot if it is faster",
                    node.slot_bandwidth() / gigabit_per_second));
    const bool hashes = design.routing() == topology::Routing::ecmp || design.routing() == topology::Routing::hashed;
    doubts_.add(design.stated_queue_pairs > 1 && !hashes, "fabric.queue_pairs",
                "does nothing without routing: ecmp or hashed");
    doubts_.add(design.sharp && node.interconnect.kind == topology::InterconnectKind::torus, "fabric.sharp",
                "does nothing on a torus, which reduces on its own links");
    doubts_.add(design.sharp && !has_fabric && node.interconnect.kind != topology::InterconnectKind::torus,
                "fabric.sharp", "does nothing within one NVLink domain");

    const std::string beside_import = "does nothing beside `import`, whose file says what is plugged into what";
    const bool is_imported = !design.import.absolute.empty();
    const bool thins = std::ranges::any_of(design.oversubscription, [](double ratio) { return ratio != 1; });
    doubts_.add(is_imported && design.rail_optimized != usual.rail_optimized, "fabric.rail_optimized", beside_import);
    doubts_.add(is_imported && design.stated_shape, "fabric.shape", beside_import);
    doubts_.add(!design.upper_switches.empty() && cluster.fabric->tiers() < 2, "fabric.upper_switches",
                "does nothing in a fabric of one tier");
    doubts_.add(design.shape() == topology::FabricShape::rail_only && design.planes != usual.planes, "fabric.planes",
                "does nothing in a rail-only fabric, where each rail is a plane");
    doubts_.add(is_imported && design.planes != usual.planes, "fabric.planes", beside_import);
    doubts_.add(is_imported && thins && cluster.fabric->wiring().has_recorded_rates, "fabric.oversubscription",
                beside_import);
    doubts_.add(!is_imported && thins && cluster.nodes > 1 && cluster.fabric->wiring().trunks.empty(),
                "fabric.oversubscription", "does nothing where one switch joins all the NICs");
  }

  void doubt_cluster() {
    const auto& cluster = scenario_.cluster;
    const auto& limits = cluster.node.gpu.power;
    doubts_.add(cluster.nodes > 1 && cluster.link_rate() < cluster.node.nic_bandwidth * 0.999, "fabric.switch",
                fmt::format("its ports hold the {:g} Gb/s NICs to {:g} Gb/s",
                            cluster.node.nic_bandwidth / gigabit_per_second, cluster.link_rate() / gigabit_per_second));
    const Watts cap = scenario_.written_cluster.power_cap.value_or(limits.limit);
    doubts_.add(cap > limits.limit, "cluster.power_cap",
                fmt::format("is above the GPU's own limit of {}, so it does nothing; it is for one GPU",
                            core::spoken(limits.limit)));
    doubts_.add(cap < std::min(limits.idle, limits.limit), "cluster.power_cap",
                fmt::format("is below the GPU's idle draw of {}; the GPU runs at its lowest clock and draws more",
                            core::spoken(limits.idle)));
    const core::Node* profile = scenario_.resolved.written_at("cluster.calibration");
    if (profile != nullptr && is_of_another_gpu(*profile, scenario_.resolved)) {
      doubts_.add(true, "cluster.calibration",
                  fmt::format("was fitted on {}, and this cluster has {}, so its figures of hardware are left out",
                              profile->text_of("gpu"), cluster.node.gpu.name));
    }
    const power::PlantDesign& cooling = scenario_.facility.cooling;
    doubts_.add(cooling.pue && cooling.heat_reuse > 0, "facility.cooling.heat_reuse",
                "does nothing beside a fixed pue");
    doubts_.needs(cooling.liquid_share > 0, {"facility.cooling.liquid"}, "a liquid_share above 0");
  }

  [[nodiscard]] bool has_jobs(const Tenant& tenant) const {
    const auto is_its = [&](const Job& job) { return job.terms.tenant == tenant.name; };
    return std::ranges::any_of(scenario_.jobs, is_its) ||
           (rules_.log && std::ranges::count(rules_.log->labels, tenant.name) > 0) ||
           (rules_.arrivals && tenant.name.starts_with("tenant-"));
  }

  void doubt_scheduler() {
    doubts_.needs(rules_.fair_share, {"scheduler.half_life"}, "fair_share: true");
    doubts_.needs(rules_.backfills() || !scenario_.pools.empty(), {"scheduler.depth"}, "policy: backfill");
    for (int index = 0; const Tenant& tenant : rules_.tenants) {
      const std::string key = fmt::format("scheduler.tenants.{}", index++);
      doubts_.add(!has_jobs(tenant), key, fmt::format("no job has the tenant '{}'; check its spelling", tenant.name));
      doubts_.needs(rules_.fair_share, {key + ".share"}, "fair_share: true");
    }
    for (std::size_t index = 0; index < rules_.qos.size(); ++index)
      doubts_.needs(rules_.preemption, {fmt::format("scheduler.qos.{}.preemptible", index)}, "preemption: true");
    doubt_checkpoint("scheduler.checkpoint", rules_.checkpoint, draws_faults());
    const auto has_deadline = [](const Job& job) { return job.terms.deadline.has_value(); };
    doubts_.needs(has_flexible_log() || std::ranges::any_of(scenario_.jobs, has_deadline), {"scheduler.shifting"},
                  "a job that has a deadline, or a log's `flexible` share");
    const auto is_federated = [](const Job& job) { return job.terms.federation.has_value(); };
    doubts_.needs(std::ranges::any_of(scenario_.jobs, is_federated), {"wan.bandwidth", "wan.round_trip"},
                  "a job that has a federation");
  }

  void doubt_failures() {
    doubts_.needs(draws_faults(), {"failures.seed"}, "a stated cause of faults, such as node_mtbf");
    doubts_.needs(scenario_.has_known_lengths(), {"known_lengths.gpu", "known_lengths.power_cap"},
                  "a log, arrivals or a job's duration");
    doubts_.needs(anything_fails(), {"failures.detection", "failures.repair"}, "a cause of faults, such as node_mtbf");
    doubts_.add(!anything_fails() && scenario_.failures.spares > 0, "failures.spares",
                "are bought and powered, but nothing fails; add a cause of faults, such as node_mtbf");
    doubts_.add(
        scenario_.replicas > 1 && !draws_faults() && !rules_.arrivals && !has_flexible_log(), "replicas",
        "are all the same without a stated cause of faults or scheduler.arrivals; `racktwin sweep --replicas` varies "
        "the seed");
  }

  const Scenario& scenario_;
  const SchedulerRules& rules_;
  Doubts doubts_{scenario_.resolved};
};

}  // namespace

std::vector<core::Conflict> doubts(const Scenario& scenario) { return Review(scenario).run(); }

std::string describe_assumed_batch(int job, int sequences) {
  return fmt::format("jobs.{}.batch.global: {}", job, assumed_batch(sequences));
}

}  // namespace racktwin::sim
