#pragma once

#include "core/quantity.hpp"
#include "core/settings/settings.hpp"

namespace racktwin::plan {

enum class Housing { build, colocate };
[[nodiscard]] inline core::Names names(Housing /*unused*/) { return {"build", "colocate"}; }

struct Loan {
  double share = 0;
  double rate = 0.08;
  int years = 4;
};

/// A `plan.accounts` section: what a plan's books need beside the scenario's `economics`.
struct AccountTerms {
  Housing housing = Housing::build;
  PowerPrice colocation = Dollars(180) / kilowatt;  // Each month.
  Dollars staff;                                    // These three are for each year.
  Dollars licences;
  Dollars space;
  Loan loan;
  double tax = 0;
  double resale = 0;
  double price_fall = 0.1;
};

void declare(core::Settings& settings, Loan& loan);
void declare(core::Settings& settings, AccountTerms& terms);

}  // namespace racktwin::plan
