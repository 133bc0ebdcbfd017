#include "plan/purchase/doubts.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <nlohmann/json.hpp>
#include <numbers>

#include "core/arithmetic.hpp"
#include "core/random.hpp"
#include "core/statistics.hpp"

namespace racktwin::plan {
namespace {

constexpr int draws_of_inputs = 400;
/// Each input is also set to so many steps either side of its median. Four of them reach its 5th or 95th percentile.
constexpr int steps_a_side = 12;
constexpr int steps_to_the_edge = 4;

/// A factor that is log-normal on each side of 1. Doubts of one name are one random input.
struct Doubt {
  std::string name;
  std::string remedy;
  double Factors::*factor;
  ErrorBand band;

  [[nodiscard]] double at(double edges) const { return std::pow(edges < 0 ? band.low : band.high, std::abs(edges)); }
};

ErrorBand within_times(double factor) { return {1 / factor, factor}; }

/// Half of the variance of the model's error is taken to be the same on all hardware.
ErrorBand half_of(const ErrorBand& band) {
  return {std::pow(band.low, 1 / std::numbers::sqrt2), std::pow(band.high, 1 / std::numbers::sqrt2)};
}

std::vector<Doubt> doubts_about(const Valuation& design) {
  const std::string& node = design.lots.front().name;
  const std::string& server = design.lots.back().name;
  std::vector<Doubt> all{
      {"demand", "a firmer forecast of the demand", &Factors::demand, within_times(1.5)},
      {"cloud prices", "a quote for rented GPUs", &Factors::cloud_price, within_times(1.6)},
      {"price of energy", "a contract for energy", &Factors::energy_price, within_times(1.5)},
      {"price of the building", "a quote for the building or for colocation", &Factors::plant_price, within_times(1.4)},
      {"price of networks and storage", "a quote for the networks", &Factors::equipment_price, within_times(1.3)},
      {"fault rate", "the vendor's fault rates", &Factors::faults, within_times(2.5)}};

  for (const NodeLot& lot : design.lots) {
    if (lot.is_quoted) continue;
    all.push_back({"price of " + lot.name, "a quote for " + lot.name,
                   &lot == design.lots.data() ? &Factors::node_price : &Factors::serving_node_price,
                   within_times(1.35)});
  }
  const auto add_error = [&](const std::string& work, const std::string& on, double Factors::*factor,
                             const ErrorBand& band) {
    if (band.high == band.low) return;
    all.push_back(
        {work + " time on any hardware", "a trial of your own " + work + " on any GPU", factor, half_of(band)});
    all.push_back({work + " time on " + on, "a trial of your own " + work + " on " + on, factor, half_of(band)});
  };
  add_error("training", node, &Factors::run_time, design.run_band);
  add_error("serving", server, &Factors::serving_time, design.serving_band);
  return all;
}

/// In units of the distance from the median to the 95th percentile.
double drawn_edges(const std::string& name, int draw) {
  std::uint64_t key = 0;
  for (const char letter : name) key = core::hash(key, letter);
  return core::normal_quantile(core::uniform(key, draw)) / core::normal_quantile(0.95);
}

double edges_at(int step) { return 1.0 * step / steps_to_the_edge; }

}  // namespace

core::Json value_under_doubt(const Valuation& valuation) {
  const std::vector<Doubt> doubts = doubts_about(valuation);
  core::Json values;
  for (int draw = 0; draw < draws_of_inputs; ++draw) {
    Factors factors;
    for (const Doubt& doubt : doubts) factors.*doubt.factor *= doubt.at(drawn_edges(doubt.name, draw));
    values["draws"].push_back(valuation.npv(factors).value());
  }

  for (const Doubt& input : doubts) {
    core::Json along{{"remedy", input.remedy}};
    for (int step = -steps_a_side; step <= steps_a_side; ++step) {
      Factors factors;
      for (const Doubt& doubt : doubts)
        factors.*doubt.factor *= doubt.name == input.name ? doubt.at(edges_at(step)) : 1;
      along["factors"].push_back(input.at(edges_at(step)));
      along["values"].push_back(valuation.npv(factors).value());
    }
    values["inputs"][input.name] = std::move(along);
  }
  return values;
}

Odds::Odds(std::vector<Rival> rivals) : rivals_(std::move(rivals)), shares_(rivals_.size()) {
  for (int draw = 0; draw < draws_of_inputs && !rivals_.empty(); ++draw) {
    const auto drawn = [&](const Rival& rival) { return rival.values->at("draws")[draw].get<double>(); };
    shares_[std::ranges::min_element(rivals_, {}, drawn) - rivals_.begin()] += 1.0 / draws_of_inputs;
  }
}

double Odds::value_at(int rival, const std::string& input, int step) const {
  const core::Json& inputs = rivals_[rival].values->at("inputs");
  return inputs.contains(input) ? inputs[input]["values"][steps_a_side + step].get<double>() : rivals_[rival].npv;
}

/// With only one kind of hardware, another size counts.
core::Json Odds::turning_point(int winner, const std::string& input, const core::Json& factors) const {
  const auto is_other = [&](const Rival& rival) { return rival.hardware != rivals_[winner].hardware; };
  const bool has_other = std::ranges::any_of(rivals_, is_other);
  const auto lead_at = [&](int step) {
    std::pair<double, int> challenger{HUGE_VAL, winner};
    double own = HUGE_VAL;
    for (int rival = 0; rival < core::count_of(rivals_); ++rival) {
      if (has_other ? is_other(rivals_[rival]) : rival != winner) {
        challenger = std::min(challenger, {value_at(rival, input, step), rival});
      } else {
        own = std::min(own, value_at(rival, input, step));
      }
    }
    return std::pair{challenger.first - own, challenger.second};
  };

  for (int distance = 1; distance <= steps_a_side && lead_at(0).first >= 0; ++distance) {
    for (const int side : {1, -1}) {
      const auto [lead, challenger] = lead_at(side * distance);
      if (lead >= 0) continue;
      const double before = lead_at(side * (distance - 1)).first;
      const double factor = std::lerp(factors[steps_a_side + side * (distance - 1)].get<double>(),
                                      factors[steps_a_side + side * distance].get<double>(), before / (before - lead));
      return {{"turns_at", factor}, {"turns_to", rivals_[challenger].label}};
    }
  }
  return core::Json::object();
}

/// The expected value of perfect information about one input, with the others at their medians.
double Odds::worth_of_knowing(int winner, const std::string& input) const {
  double regret = 0;
  double weights = 0;
  for (int step = -steps_a_side; step <= steps_a_side; ++step) {
    double least = HUGE_VAL;
    for (int rival = 0; rival < core::count_of(rivals_); ++rival) least = std::min(least, value_at(rival, input, step));
    const double weight = std::exp(-std::pow(edges_at(step) * core::normal_quantile(0.95), 2) / 2);
    regret += weight * (value_at(winner, input, step) - least);
    weights += weight;
  }
  return regret / weights;
}

core::Json Odds::sensitivities(int winner) const {
  std::map<std::string, const core::Json*> inputs;
  for (const Rival& rival : rivals_) {
    for (const auto& [name, along] : rival.values->at("inputs").items()) {
      if (&rival == &rivals_[winner] || !inputs.contains(name)) inputs[name] = &along;
    }
  }

  std::vector<core::Json> rows;
  for (const auto& [name, along] : inputs) {
    const core::Json& factors = along->at("factors");
    core::Json row{{"input", name},
                   {"low_factor", factors[steps_a_side - steps_to_the_edge]},
                   {"high_factor", factors[steps_a_side + steps_to_the_edge]},
                   {"low_npv", value_at(winner, name, -steps_to_the_edge)},
                   {"high_npv", value_at(winner, name, steps_to_the_edge)},
                   {"worth_of_knowing", worth_of_knowing(winner, name)},
                   {"remedy", along->at("remedy")}};
    row.update(turning_point(winner, name, factors));
    if (row["low_npv"] != row["high_npv"] || row.contains("turns_at")) rows.push_back(std::move(row));
  }
  std::ranges::stable_sort(rows, std::greater(), [](const core::Json& row) {
    return std::abs(row["high_npv"].get<double>() - row["low_npv"].get<double>());
  });
  return rows;
}

}  // namespace racktwin::plan
