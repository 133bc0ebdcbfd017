#include "sim/kinds/serving/deployment_run.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "sim/kinds/serving/capacity.hpp"
#include "sim/kinds/serving/fleet.hpp"

namespace racktwin::sim {
namespace {

/// What one GPU can send to another pool of its site.
Bandwidth rate_to_other_pools(const StepSetup& setup) {
  const topology::Cluster& cluster = setup.network.cluster;
  const Bandwidth of_node = cluster.node.nics * std::min(cluster.link_rate(), cluster.node.slot_bandwidth());
  return of_node / cluster.node.gpus * cluster.design.technology.efficiency * setup.software.fabric_efficiency;
}

/// A sample's windows may be shorter than the autoscaler's own times. In the whole load the rate changes far more
/// slowly than those, so they shrink until that holds here too.
double autoscaler_pace(const workloads::Autoscale& rule, const StandingLoad& standing) {
  const Seconds window = standing.sample_length() / StandingLoad::windows;
  return std::min(1.0, window / (rule.every + rule.cooldown + *rule.cold_start));
}

class DeploymentRun {
 public:
  DeploymentRun(const workloads::Serving& serving, const Stations& stations, const StandingLoad* standing)
      : written_(serving),
        options_(as_simulated(serving, standing)),
        stations_(stations),
        standing_(standing),
        log_(requests_for(stations.answering.model, *options_.requests, stations.answering.setup.seed)),
        records_{log_, std::vector<RequestRecords::Times>(log_.requests.size())},
        prices_(stations.answering.setup) {
    if (standing != nullptr) standing->shape(log_);
    staff(answering_, stations.answering, prices_, stations.prefill ? Service::Part::answer : Service::Part::whole);
    if (!stations.prefill) return;

    const Stationed& prefill = *stations.prefill;
    staff(prefill_, prefill, stations.are_apart() ? annex_prices_.emplace(prefill.setup) : prices_,
          Service::Part::prompt);
    if (stations.are_apart()) {
      const Bandwidth rate =
          std::min(rate_to_other_pools(prefill.setup), rate_to_other_pools(stations.answering.setup));
      handover_.emplace(prefill.model, stations.answering.model, rate);
    } else {
      handover_.emplace(prefill.model, stations.answering.model, prices_);
    }
  }

  [[nodiscard]] ServingSteps run() {
    Fleet fleet(*answering_, answering_->model.replicas(), stations_.answering.setup.seed,
                faults_of(stations_.answering));
    if (prefill_) fleet.add_prefill(*prefill_, *handover_, faults_of(*stations_.prefill));
    simulated_ = time_ = fleet.run();
    if (standing_ != nullptr) {
      repeats_ = standing_->requests() / core::count_of(log_.requests);
      time_ = standing_->serving() + std::max(Seconds{}, simulated_ - standing_->sample_length());
    }

    tally_requests();
    tally_workers(*answering_);
    if (prefill_) tally_prefill();
    rate_load();
    if (standing_ != nullptr) extend_to_the_whole();

    ServingSteps steps;
    if (stations_.are_apart()) steps.annex = step_of({&*prefill_}, stations_.prefill->setup, *annex_prices_);
    std::vector<Service*> own{&*answering_};
    if (prefill_ && !stations_.are_apart()) own.push_back(&*prefill_);
    steps.own = step_of(own, stations_.answering.setup, prices_);
    steps.own.detail = answering_->served;
    return steps;
  }

 private:
  [[nodiscard]] static workloads::Serving as_simulated(workloads::Serving serving, const StandingLoad* standing) {
    if (standing == nullptr) return serving;
    serving.requests = standing->sample();
    if (auto& rule = serving.autoscale) {
      const double pace = autoscaler_pace(*rule, *standing);
      for (Seconds* time : {&rule->every, &rule->cooldown, &*rule->cold_start}) *time *= pace;
    }
    return serving;
  }

  void staff(std::optional<Service>& service, const Stationed& station, Prices& prices, Service::Part part) {
    service.emplace(Service{options_, station.setup.software.serving, station.model, records_,
                            PassCosts(station.model, station.setup, prices, station.program), part});
    size_cache(*service, station.setup);
  }

  /// Where requests wait for the fleet and not the fleet for them, the campaign's toll is all that faults cost.
  [[nodiscard]] NodeFaults faults_of(const Stationed& station) const {
    if (log_.requests.back().arrival == Seconds{}) return {};
    const int gpus = station.model.replicas() * station.model.replica_gpus();
    return {station.outages, gpus, station.setup.network.cluster.node.gpus};
  }

  void tally_requests() {
    Served& served = answering_->served;
    std::vector<double> first;
    std::vector<double> next;
    std::vector<double> whole;
    Seconds overload;
    for (std::size_t i = 0; i < records_.times.size(); ++i) {
      const workloads::Request& request = log_.requests[i];
      const auto [sent, first_token, done] = records_.times[i];
      served.input_tokens += request.input;
      served.output_tokens += request.output;
      served.last_arrival = std::max(served.last_arrival, request.arrival);

      const Seconds wait = standing_ != nullptr ? standing_->wait_at(sent) : Seconds{};
      overload += wait;
      first.push_back((first_token - sent + options_.round_trip + wait).value());
      whole.push_back((done - sent + options_.round_trip + wait).value());
      if (done > first_token) next.push_back((done - first_token).value() / (request.output - 1));
    }

    served.requests = static_cast<double>(first.size());
    served.first_token = percentiles_of(first);
    served.next_token = percentiles_of(next);
    served.latency = percentiles_of(whole);
    if (options_.requests && options_.requests->recorded) {
      served.first_token_times = std::move(first);
      served.latency_times = std::move(whole);
    }
    served.mean_queueing = ((prefill_ ? prefill_ : answering_)->queueing + overload) / served.requests;
    served.mean_batch = answering_->batched / answering_->passes;
  }

  void tally_workers(Service& service) const {
    const workloads::Inference& model = service.model;
    const Seconds busy = service.costs.booked().total();
    Served& served = service.served;
    served.replicas = model.replicas();
    served.busy_share = std::min(1.0, busy / (simulated_ * model.replicas() * model.stages()));
    served.memory.cache = model.stages() * service.most_cached * model.cache_per_token() / model.attention_ranks();
    served.blocked_by_cache = service.blocked / busy;
    service.costs.count_traffic();
  }

  void tally_prefill() {
    tally_workers(*prefill_);
    handover_->count_traffic();
    const Served& own = prefill_->served;
    Served& served = answering_->served;
    served.prefix_hits = own.prefix_hits;
    served.offload_hits = own.offload_hits;
    served.prefill = {own.replicas, own.busy_share, own.memory, handover_->taken() / served.requests};
  }

  /// At the top of a daily swing, and the mean of a trace. Nothing for clients, or for requests that all come at once.
  [[nodiscard]] std::optional<Frequency> offered_rate() const {
    const workloads::Arrivals& arrivals = *written_.requests;
    const Served& served = answering_->served;
    if (arrivals.rate) return *arrivals.rate * (arrivals.daily ? 1 + arrivals.daily->swing : 1);
    if (served.last_arrival == Seconds{}) return std::nullopt;
    return Frequency((served.requests - 1) / served.last_arrival.value());
  }

  void rate_load() {
    const auto offered = offered_rate();
    if (!offered) return;

    Served& served = answering_->served;
    Frequency most = saturated_rate(*answering_, stations_.answering.setup, stations_.answering.program);
    if (prefill_) {
      most = std::min({most, saturated_rate(*prefill_, stations_.prefill->setup, stations_.prefill->program),
                       handover_->most_rate(served.input_tokens / served.requests)});
    }
    served.sustainable_rate = most / (1 - served.response_hits / served.requests);
    served.offered_load = *offered / served.sustainable_rate;
  }

  void extend_to_the_whole() {
    Served& served = answering_->served;
    served.repeat(repeats_);
    served.last_arrival = standing_->arriving();
    served.replica_time *= time_ / simulated_;

    const bool is_true_to_time = written_.autoscale && autoscaler_pace(*written_.autoscale, *standing_) == 1;
    const double swings = written_.requests->daily ? std::ceil(time_ / day) : 1;
    served.cold_starts = static_cast<int>(std::min(1e9, served.cold_starts * (is_true_to_time ? repeats_ : swings)));
  }

  [[nodiscard]] std::vector<double> levels_of(const Service& service) const {
    if (standing_ == nullptr) return service.energy.levels(metered_parts(answering_->served.last_arrival), time_);
    return standing_->over_time(service.energy.levels(StandingLoad::windows, standing_->sample_length()));
  }

  /// The mean over the GPUs of one pool.
  [[nodiscard]] StepOutcome step_of(const std::vector<Service*>& services, const StepSetup& setup,
                                    const Prices& prices) const {
    const Served& served = answering_->served;
    StepOutcome step{.time = time_, .quietest = 0};
    Seconds at_the_limit;
    for (const Service* service : services) {
      const workloads::Inference& model = service->model;
      const TimeSplit busy = service->costs.booked();
      const double weight = service->served.busy_share * (time_ / busy.total()) * model.replicas() *
                            model.replica_gpus() / setup.graph.ranks;
      step.split.add(busy, weight);

      const Seconds own = weight * busy.total() * service->costs.mean_draw();
      const std::vector<double> levels = levels_of(*service);
      step.load.resize(levels.size());
      at_the_limit += own;
      for (std::size_t part = 0; part < levels.size(); ++part)
        step.load[part] = std::lerp(step.load[part], levels[part], at_the_limit > Seconds{} ? own / at_the_limit : 1);
    }

    step.busy_draw = at_the_limit > Seconds{} ? at_the_limit / step.split.total() : 0;
    step.split[workloads::Activity::input_stall] = std::max(Seconds{}, time_ - step.split.total());
    // Replicas do not move in step, so one's swing in power stands for all.
    step.busiest = 1.0 * services.front()->model.replica_gpus() / setup.graph.ranks;
    step.links = prices.link_loads(time_ / repeats_);
    for (const auto& communicator : setup.graph.communicators) step.communicators.push_back(communicator.name);
    step.paced = served.last_arrival;
    step.offered_load = served.offered_load.value_or(1);
    return step;
  }

  const workloads::Serving& written_;
  workloads::Serving options_;
  const Stations& stations_;
  const StandingLoad* standing_;
  workloads::RequestLog log_;
  RequestRecords records_;
  Prices prices_;
  std::optional<Prices> annex_prices_;
  std::optional<Service> answering_;
  std::optional<Service> prefill_;
  std::optional<Handover> handover_;
  Seconds simulated_;
  Seconds time_;        // Of the whole load,
  double repeats_ = 1;  // which has so many times the simulated requests.
};

}  // namespace

ServingSteps run_deployment(const workloads::Serving& serving, const Stations& stations, const StandingLoad* standing) {
  return DeploymentRun(serving, stations, standing).run();
}

}  // namespace racktwin::sim
