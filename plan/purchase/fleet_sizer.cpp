#include "plan/purchase/fleet_sizer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "plan/batch/figures.hpp"
#include "plan/frontier/job_trials.hpp"
#include "plan/layout/auto_layout.hpp"
#include "sim/campaign/campaign.hpp"
#include "sim/kinds/serving/serving_work.hpp"
#include "sim/result/summary.hpp"

namespace racktwin::plan {
namespace {

constexpr int small_slice = 8;
constexpr int large_slice = 64;
constexpr std::size_t shortlisted = 2;
/// Past this load a queue is too long to settle within a trial.
constexpr double highest_load = 0.9;
constexpr int load_halvings = 4;
constexpr int most_enlargements = 8;
constexpr double enlargement = 1.08;
constexpr Seconds trial_length{300};
constexpr double least_trial_requests = 4000;

/// A serving job alone, with its requests as written and any layout cleared.
class FleetTrials {
 public:
  FleetTrials(const core::Node& document, const Wanted& wanted) : document_(document), wanted_(wanted) {
    core::Node probe = trial_of(document, wanted.index, 1);
    core::Node& job = probe.find("jobs")->children.front();
    job.erase("gpus");
    write_workers("{}", job);
    end_requests(job, day);
    plain_ = sim::resolve_scenario(probe);
  }

  [[nodiscard]] const sim::Job& job() const { return plain_.jobs.front(); }
  [[nodiscard]] const topology::Node& node() const { return plain_.cluster.node; }
  [[nodiscard]] const workloads::Arrivals& requests() const {
    return *std::get<sim::ServingWork>(job().kind).serving().requests;
  }
  [[nodiscard]] Frequency peak() const {
    return *requests().rate * (1 + (requests().daily ? requests().daily->swing : 0));
  }

  static void end_requests(core::Node& job, Seconds duration) {
    job.find("requests")->erase("count");
    core::assign(job, fmt::format("requests.duration={:.0f} s", std::ceil(duration.value())));
  }

  /// Empty `keys` leave the job's own layout. Prefill workers keep their share of `slice` GPUs.
  [[nodiscard]] core::Node on(int gpus, const std::string& keys, int slice) const {
    core::Node trial = trial_of(document_, wanted_.index, nodes_held(node(), gpus));
    core::Node& sized = trial.find("jobs")->children.front();
    if (!keys.empty()) write_workers(keys, sized);
    core::assign(sized, fmt::format("gpus={}", gpus));
    if (const core::Node* prefill = sized.written_at("prefill.gpus"))
      core::assign(sized, fmt::format("prefill.gpus={}", core::parse_count(prefill->text) * gpus / slice));
    end_requests(sized, year);
    return trial;
  }

  /// The run's summary, with the scenario that it is of.
  [[nodiscard]] static std::pair<core::Json, sim::Scenario> at_rate(core::Node trial, Frequency rate) {
    core::Node& job = trial.find("jobs")->children.front();
    job.find("requests")->erase("daily");
    core::assign(job, fmt::format("requests={{rate: {}/s, sample: 100000}}", rate.value()));
    end_requests(job, std::min(year, std::max(trial_length, Seconds(least_trial_requests / rate.value()))));
    sim::Scenario scenario = sim::resolve_scenario(std::move(trial));
    return {sim::summarise(scenario, sim::run_campaign(scenario, false)), std::move(scenario)};
  }

  [[nodiscard]] bool keeps_limits(const core::Json& summary) const {
    const auto keeps = [&](const char* key, std::optional<Seconds> limit) {
      return !limit || Seconds(figure_at(summary, key).value_or(0)) <= *limit;
    };
    return summary["feasible"] == true && summary["jobs"][0].value("offered_load", 0.0) <= highest_load * 1.02 &&
           keeps("jobs.0.first_token_s.p99", wanted_.terms.first_token) &&
           keeps("jobs.0.next_token_s.p99", wanted_.terms.next_token);
  }

  /// What a slice can just sustain; zero if it cannot run.
  [[nodiscard]] Frequency sustained_rate(const core::Node& slice) const {
    const Frequency probing = std::min(peak(), Frequency(least_trial_requests / trial_length.value()));
    const core::Json probe = at_rate(slice, probing).first;
    if (probe["feasible"] == false) return {};
    return probing / probe["jobs"][0]["offered_load"].get<double>();
  }

  /// The highest share of that at which it keeps the limits; zero if none does.
  [[nodiscard]] double load_within_limits(const core::Node& slice, Frequency sustained) const {
    if (keeps_limits(at_rate(slice, sustained * highest_load).first)) return highest_load;

    double kept = 0;
    double broken = highest_load;
    for (int halving = 0; halving < load_halvings; ++halving) {
      const double load = (kept + broken) / 2;
      (keeps_limits(at_rate(slice, sustained * load).first) ? kept : broken) = load;
    }
    return kept;
  }

 private:
  const core::Node& document_;
  const Wanted& wanted_;
  sim::Scenario plain_;
};

int slice_for(const FleetTrials& trials) {
  const topology::Node& node = trials.node();
  const Bytes weights = Bytes(2) * static_cast<double>(workloads::parameters(trials.job().training().model));
  const int small = core::divide_up(small_slice, node.gpus) * node.gpus;
  return weights <= small * node.gpu.memory / 4 ? small : sim::nodes_for_gpus(node, large_slice) * node.gpus;
}

/// The GPUs by which a fleet can grow.
int growth_step(const core::Node& job, int slice) {
  if (job.written_at("prefill") != nullptr) return slice;
  int gpus = 1;
  for (const std::string axis : {"tensor", "attention_data", "pipeline"}) {
    if (const core::Node* size = job.written_at("parallelism." + axis))
      gpus *= static_cast<int>(core::parse_count(size->text));
  }
  return gpus;
}

struct FleetOffer {
  std::string keys;
  double needed_gpus = 0;
  int step = 1;
  Frequency sustained;    // By a slice.
  bool is_tried = false;  // Until then `needed_gpus` is a lower bound.

  [[nodiscard]] int rounded(double gpus) const {
    return static_cast<int>(std::ceil(std::min<double>(gpus, core::most_gpus) / step - 1e-9)) * step;
  }
};

std::string describe_workers(const core::Node& job) {
  const auto said = [&](const char* key) {
    const core::Node* layout = job.written_at(key);
    core::Names parts;
    for (const core::Node& axis : layout != nullptr ? layout->children : std::vector<core::Node>{}) {
      if (axis.text != "1") parts.push_back(core::replace_all(axis.key, "_", " ") + " " + axis.text);
    }
    return parts.empty() ? "one GPU" : core::join(parts, ", ");
  };
  if (job.written_at("prefill") == nullptr) return "workers of " + said("parallelism");
  return fmt::format("workers of {}; {} GPUs prefill, with {}", said("parallelism"), job.nearest("prefill.gpus").text,
                     said("prefill.parallelism"));
}

/// The whole fleet at the day's peak, enlarged until it keeps the limits.
std::optional<SizedFleet> fleet_of(const FleetTrials& trials, const FleetOffer& offer, int slice) {
  const int first = offer.rounded(offer.needed_gpus);
  int gpus = first;
  for (int tried = 0; tried < most_enlargements; ++tried, gpus = offer.rounded(gpus * enlargement)) {
    const core::Node trial = trials.on(gpus, offer.keys, slice);
    const auto [summary, scenario] = FleetTrials::at_rate(trial, trials.peak());
    if (!trials.keeps_limits(summary)) continue;

    const core::Json& ran = summary["jobs"][0];
    SizedFleet fleet{result_of_trial(trial, scenario, summary), gpus == first ? offer.needed_gpus : gpus};
    fleet.layout = describe_workers(fleet.job);
    const sim::Confidence known = scenario.jobs.front().work().confidence(trials.node().gpu);
    fleet.band = {known.low, known.high};
    fleet.daily = trials.requests().daily.value_or(fleet.daily);
    fleet.rate = *trials.requests().rate;
    fleet.tokens =
        ran.value("output_tokens", 0.0) / ran["requests"].get<double>() * trials.requests().turns * (fleet.rate * year);
    fleet.percentiles = core::Json::object();
    for (const std::string key : {"first_token_s", "next_token_s"}) {
      if (const auto time = figure_at(ran, key + ".p99")) fleet.percentiles[key] = *time;
    }
    return fleet;
  }
  return std::nullopt;
}

}  // namespace

WorkerShortlist shortlist_workers(const core::Node& document, const Wanted& wanted, const Goals& goals) {
  const FleetTrials trials(document, wanted);
  const core::Node& job = document.find("jobs")->children[wanted.index];
  const int slice = slice_for(trials);
  const core::Node trial = trials.on(slice, "", slice);
  const bool is_auto = core::contains(core::lower(core::to_flow(job.nearest("parallelism"))), "auto") &&
                       job.find("parallelism") != nullptr;
  if (!trials.job().training().model.generates() || (!goals.search_layouts && !is_auto)) {
    const int worker = growth_step(job, 1);
    const core::Node* written = job.written_at("gpus");
    return {written != nullptr ? static_cast<int>(core::parse_count(written->text))
                               : core::divide_up(small_slice, worker) * worker,
            {""}};
  }

  std::vector<ServedDesign> designs = frontier_of(trial, 0, open_layouts(trial, true).fleets.front().choices).designs;
  WorkerShortlist shortlist{slice};
  const auto add = [&](const ServedDesign& served) {
    if (std::ranges::count(shortlist.keys, served.design.keys()) == 0) shortlist.keys.push_back(served.design.keys());
  };
  std::ranges::reverse(designs);
  const auto is_quick = [&](const ServedDesign& served) {
    return served.next_token <= wanted.terms.next_token.value_or(year);
  };
  for (const ServedDesign& served : designs) {
    if (is_quick(served) && shortlist.keys.size() < shortlisted) add(served);
  }
  // Whole workers come in smaller steps, and the quickest are the last hope under a tight limit.
  const auto whole = std::ranges::find_if(
      designs, [&](const ServedDesign& served) { return is_quick(served) && !served.design.prefill; });
  if (whole != designs.end()) add(*whole);
  if (!designs.empty()) add(designs.back());
  return shortlist;
}

std::optional<SizedFleet> size_fleet(const core::Node& document, const Wanted& wanted,
                                     const WorkerShortlist& shortlist) {
  const FleetTrials trials(document, wanted);
  const int slice = shortlist.slice_gpus;
  std::vector<FleetOffer> offers;
  for (const std::string& keys : shortlist.keys) {
    const core::Node trial = trials.on(slice, keys, slice);
    if (const Frequency rate = trials.sustained_rate(trial); rate > Frequency{})
      offers.push_back({keys, slice * (trials.peak() / rate) / highest_load,
                        growth_step(trial.find("jobs")->children.front(), slice), rate});
  }

  while (!offers.empty()) {
    const auto offer =
        std::ranges::min_element(offers, {}, [](const FleetOffer& each) { return each.rounded(each.needed_gpus); });
    if (std::exchange(offer->is_tried, true)) {
      if (auto fleet = fleet_of(trials, *offer, slice)) return fleet;
      offers.erase(offer);
    } else if (const double load = trials.load_within_limits(trials.on(slice, offer->keys, slice), offer->sustained);
               load > 0) {
      offer->needed_gpus *= highest_load / load;
    } else {
      offers.erase(offer);
    }
  }
  return std::nullopt;
}

}  // namespace racktwin::plan
