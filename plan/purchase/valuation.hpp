#pragma once

#include <string>
#include <vector>

#include "plan/accounts/cash_flow.hpp"
#include "plan/capacity/risk.hpp"
#include "plan/purchase/yearly_use.hpp"

namespace racktwin::plan {

/// A year of a site.
struct SiteYear {
  double load = 0;  // In GPUs, as `YearlyUse` counts it.
  Dollars utilities;
  Joules energy;
  Joules it_energy;
  Kilograms carbon;
  Kilograms water;
};

/// The nodes of one pool.
struct NodeLot {
  std::string name;
  Dollars price;
  bool is_quoted = false;
};

/// How many times its expected value each uncertain input is.
struct Factors : Strain {
  double node_price = 1;
  double serving_node_price = 1;
  double equipment_price = 1;
  double plant_price = 1;
  double energy_price = 1;
  double cloud_price = 1;
};

/// One design, reduced to what its accounts need.
struct Valuation {
  Books books;
  Needs needs;
  std::vector<SiteYear> site;  // By rising load, from idle to full.
  std::vector<NodeLot> lots;   // The main pool's, and any that only serves.
  Dollars equipment;           // Networks and storage.
  Dollars plant;
  Watts it_capacity;
  SquareMetres floor;
  ErrorBand run_band;
  ErrorBand serving_band;

  /// On the line between the nearest two.
  [[nodiscard]] SiteYear site_at(double load) const;
  [[nodiscard]] CashFlow cash_flow(const Factors& factors = {}) const;
  [[nodiscard]] Dollars npv(const Factors& factors = {}) const { return present_value(cash_flow(factors), books); }
  /// The same demand with nothing bought.
  [[nodiscard]] Valuation all_rented() const;
};

}  // namespace racktwin::plan
