#pragma once

#include "core/json.hpp"
#include "plan/purchase/valuation.hpp"

namespace racktwin::plan {

/// A design's present value in each of the same draws of all inputs, and along each input alone.
[[nodiscard]] core::Json value_under_doubt(const Valuation& valuation);

/// What follows from those values of several designs.
class Odds {
 public:
  struct Rival {
    std::string label;
    int hardware = 0;  // Equal for designs that differ only in size.
    double npv = 0;
    const core::Json* values = nullptr;
  };

  explicit Odds(std::vector<Rival> rivals);

  /// Of the draws, those in which this one has the lowest present value.
  [[nodiscard]] double best_share(int rival) const { return shares_[rival]; }

  /// For each input, the widest swing first: the winner's value at the input's 5th and 95th percentile, the nearest
  /// factor at which other hardware wins, and what knowing the input would save on average.
  [[nodiscard]] core::Json sensitivities(int winner) const;

 private:
  [[nodiscard]] double value_at(int rival, const std::string& input, int step) const;
  [[nodiscard]] core::Json turning_point(int winner, const std::string& input, const core::Json& factors) const;
  [[nodiscard]] double worth_of_knowing(int winner, const std::string& input) const;

  std::vector<Rival> rivals_;
  std::vector<double> shares_;
};

}  // namespace racktwin::plan
