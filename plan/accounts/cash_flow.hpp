#pragma once

#include <optional>
#include <vector>

#include "core/json.hpp"
#include "plan/accounts/terms.hpp"
#include "power/cost.hpp"

namespace racktwin::plan {

/// A purchase, at today's prices.
struct Outlay {
  Seconds at;
  Dollars hardware;
  Dollars plant;
};

/// What a whole year would take, at today's prices.
struct RunningYear {
  Dollars utilities;
  Dollars rent;
  int gpus = 0;
  Watts it_capacity;
  SquareMetres floor;
};

struct Books {
  Seconds horizon;
  AccountTerms terms;
  power::Economics economics;

  [[nodiscard]] int years() const;
  /// Of the year with this number, from 1, the part before the horizon.
  [[nodiscard]] double share_of_year(int number) const;
  [[nodiscard]] double discount(int number) const;
};

/// Money spent at the end of a year. Year 0 ends as the plan begins.
struct CashYear {
  Dollars purchase;
  Dollars loan;  // Repaid, with its interest, less what is borrowed.
  Dollars utilities;
  Dollars upkeep;  // With staff and licences.
  Dollars space;
  Dollars rent;
  Dollars tax;
  Dollars resale;
  Dollars depreciation;  // No money moves for it.

  [[nodiscard]] Dollars total() const { return purchase + loan + utilities + upkeep + space + rent + tax + resale; }
};

using CashFlow = std::vector<CashYear>;

/// Hardware is bought again whenever its life ends before the horizon. `running` has an entry for each of the years.
[[nodiscard]] CashFlow cash_flow_of(const std::vector<Outlay>& outlays, const std::vector<RunningYear>& running,
                                    const Books& books);

[[nodiscard]] Dollars present_value(const CashFlow& flow, const Books& books);

/// When `own` has spent no more than `other` for good, without discounting and before any resale.
[[nodiscard]] std::optional<Seconds> payback(const CashFlow& own, const CashFlow& other, const Books& books);

[[nodiscard]] core::Json as_json(const CashFlow& flow);

}  // namespace racktwin::plan
