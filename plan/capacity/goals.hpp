#pragma once

#include <optional>
#include <string>
#include <vector>

#include "plan/accounts/terms.hpp"
#include "plan/batch/axes.hpp"
#include "plan/capacity/demand.hpp"
#include "plan/capacity/standing_demand.hpp"

namespace racktwin::plan {

enum class Objective { cost, time, energy, carbon, npv };
inline core::Names names(Objective /*unused*/) { return {"cost", "time", "energy", "carbon", "npv"}; }

enum class CostBasis { buy, share };
inline core::Names names(CostBasis /*unused*/) { return {"buy", "share"}; }

struct Limits {
  std::optional<Seconds> deadline;
  std::optional<double> chance;
  std::optional<Dollars> budget;
  std::optional<Watts> power;
  std::optional<int> racks;
  std::optional<Kilograms> carbon;
  std::optional<Seconds> wait;
  std::optional<Seconds> first_token;
  std::optional<Seconds> next_token;
  std::optional<double> pue;
  std::optional<Kilograms> water;
  std::optional<SquareMetres> floor;
};

/// A scenario's `plan` block.
struct Goals {
  std::vector<Axis> choices;
  Limits limits;
  Objective minimize = Objective::cost;
  CostBasis cost = CostBasis::buy;
  bool search_layouts = true;
  std::optional<Demand> growth;

  // Of a purchase.
  std::optional<Seconds> horizon;
  std::vector<StandingDemand> demand;
  Renting rent = Renting::growth;
  std::vector<std::string> serving_nodes;
  core::Path quotes;
  AccountTerms accounts;

  [[nodiscard]] bool is_of_a_purchase() const { return horizon || !demand.empty() || minimize == Objective::npv; }
};

void declare(core::Settings& settings, Limits& limits);
void declare(core::Settings& settings, Goals& goals);

/// A bound on one of a design's figures.
struct Limit {
  std::string name;
  std::string figure;
  double most = 0;
};

[[nodiscard]] std::vector<Limit> stated(const Limits& limits);

/// Whether a scenario key gives the cluster's size.
[[nodiscard]] bool is_key_of_size(const std::string& key);

/// The key of the figure.
[[nodiscard]] std::string figure_of(Objective objective);

/// Adds the `sweep` and `plan` blocks to a scenario's declarations.
void declare_blocks(core::Settings& settings, std::optional<SweepSection>& sweep, std::optional<Goals>& goals);

struct Blocks {
  SweepSection sweep;
  Goals goals;
};

/// Checks the two blocks and takes them out, which leaves the scenario that they start from.
Blocks take_blocks(core::Node& document);
[[nodiscard]] core::Node without_blocks(core::Node document);

}  // namespace racktwin::plan
