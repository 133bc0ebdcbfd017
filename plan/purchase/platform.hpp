#pragma once

#include <map>

#include "plan/purchase/division.hpp"
#include "plan/purchase/fleet_sizer.hpp"
#include "plan/purchase/quotes.hpp"
#include "plan/purchase/valuation.hpp"

namespace racktwin::plan {

inline constexpr const char* serving_pool = "serving";

/// What is asked of a purchase.
struct Brief {
  Goals goals;
  std::vector<Wanted> wanted;
  std::vector<Quote> quotes;
};

/// One kind of hardware at one site, in any size. Its jobs are sized once, when it is made.
class Platform {
 public:
  /// Serving runs on a pool of the `servers`' nodes if there are any. `shortlists` are by the job's position.
  Platform(core::Node document, std::optional<core::Node> servers, const Brief& brief,
           const std::map<int, WorkerShortlist>& shortlists);

  /// Why it cannot carry the demand at any size; empty if it can.
  [[nodiscard]] const std::string& objection() const { return objection_; }
  /// In nodes, from the least that may carry the first year to what the last needs. No limit moves them.
  [[nodiscard]] std::vector<int> proposed_sizes() const;
  /// `size` has one of the keys of a cluster's size.
  [[nodiscard]] int nodes_of(const core::Node& size) const;

  /// Its figures and accounts, its `scenario` for the first year, and a `reason` if it is infeasible.
  [[nodiscard]] core::Json design_with(int nodes);

 private:
  struct SizedServing {
    Wanted wanted;
    SizedFleet fleet;
  };

  void measure_background();
  [[nodiscard]] int serving_gpus() const;
  /// Of the main pool, what the timetable cannot use.
  [[nodiscard]] int set_aside() const;
  [[nodiscard]] core::Node hardware_with(int nodes) const;
  [[nodiscard]] core::Node first_year(int nodes, const Division& division) const;
  [[nodiscard]] Needs needs_of(int nodes, const Division& division) const;
  [[nodiscard]] core::Json services_of(const Division& division) const;
  void add_trials(const Division& division, Valuation& valuation, core::Json& design) const;

  core::Node document_;
  std::optional<core::Node> servers_;
  const Brief& brief_;
  topology::Node node_;
  topology::Node serving_node_;
  std::vector<bool> is_quoted_;  // By pool.
  std::deque<RunSizer> jobs_;
  std::vector<SizedServing> fleets_;
  double background_gpus_ = 0;  // That logged or synthetic jobs keep busy.
  int widest_background_ = 0;
  std::string objection_;
};

}  // namespace racktwin::plan
