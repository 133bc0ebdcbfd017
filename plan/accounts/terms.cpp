#include "plan/accounts/terms.hpp"

namespace racktwin::plan {

void declare(core::Settings& settings, Loan& loan) {
  settings.add("share", loan.share, "Of each purchase.").within(0, 1);
  settings.add("rate", loan.rate, "Its yearly interest.").within(0, 1);
  settings.add("years", loan.years, "Of level payments. What is left at the horizon is repaid then.").within(1, 50);
}

void declare(core::Settings& settings, AccountTerms& terms) {
  settings.add("housing", terms.housing, "Buy the building and its plant, or rent room in one.");
  settings.add("colocation", terms.colocation, "That rent, each month, for the IT load at its most. An estimate.");
  settings.add("staff", terms.staff, "Each year, beyond economics.maintenance.");
  settings.add("licences", terms.licences, "For each GPU and year.");
  settings.add("space", terms.space, "For each square metre of a built hall and year.");
  settings.add("loan", terms.loan, "Financing.");
  settings.add("tax", terms.tax, "The rate at which costs, interest and depreciation lower the owner's tax.")
      .within(0, 0.9);
  settings.add("resale", terms.resale, "The share of its book value that all is sold for at the horizon.").within(0, 2);
  settings
      .add("price_fall", terms.price_fall,
           "Each year, of hardware that is bought later and of rented GPUs. An estimate.")
      .within(0, 0.9);
}

}  // namespace racktwin::plan
