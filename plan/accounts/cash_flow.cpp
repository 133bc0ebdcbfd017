#include "plan/accounts/cash_flow.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "core/arithmetic.hpp"

namespace racktwin::plan {
namespace {

constexpr double months_a_year = 12;

class Bookkeeper {
 public:
  explicit Bookkeeper(const Books& books) : books_(books), terms_(books.terms), flow_(books.years() + 1) {}

  void buy(const Outlay& outlay) {
    const power::Economics& economics = books_.economics;
    for (Seconds at = outlay.at; at < books_.horizon - day; at += economics.hardware_life)
      acquire(at, outlay.hardware * fallen(at), economics.hardware_life);
    if (terms_.housing == Housing::colocate) return;
    for (Seconds at = outlay.at; at < books_.horizon - day; at += economics.plant_life)
      acquire(at, outlay.plant, economics.plant_life);
  }

  void run(int number, const RunningYear& running) {
    const double share = books_.share_of_year(number);
    const Dollars colocation = months_a_year * terms_.colocation * running.it_capacity;
    const Dollars own_floor = terms_.space * (running.floor / SquareMetres(1));

    CashYear& cash = flow_[number];
    cash.utilities = share * running.utilities;
    cash.rent = share * running.rent * fallen((number - 1) * year);
    cash.space = share * (terms_.housing == Housing::colocate ? colocation : own_floor);
    if (running.gpus > 0) cash.upkeep += share * (terms_.staff + running.gpus * terms_.licences);
    cash.tax -= terms_.tax * (cash.utilities + cash.rent + cash.space + cash.upkeep + cash.depreciation);
  }

  CashFlow close() && { return std::move(flow_); }

 private:
  [[nodiscard]] double fallen(Seconds at) const { return std::pow(1 - terms_.price_fall, at / year); }

  /// It is paid for at the start of its year, and written off in a straight line.
  void acquire(Seconds at, Dollars price, Seconds life) {
    const auto paid_in = static_cast<int>(at / year + 1e-9);
    flow_[paid_in].purchase += price;
    borrow(paid_in, terms_.loan.share * price);

    const Seconds end = std::min(at + life, books_.horizon);
    for (int number = paid_in + 1; number <= books_.years(); ++number) {
      const Seconds held = std::max(Seconds{}, std::min(end, number * year) - std::max(at, (number - 1) * year));
      flow_[number].depreciation += price * (held / life);
      flow_[number].upkeep += price * books_.economics.maintenance * (held / year);
    }

    if (terms_.resale == 0) return;
    const Dollars book_value = price * (1 - (end - at) / life);
    flow_.back().resale -= terms_.resale * book_value;
    flow_.back().tax += terms_.tax * (terms_.resale - 1) * book_value;
  }

  void borrow(int first, Dollars owed) {
    const Loan& loan = terms_.loan;
    const Dollars payment =
        loan.rate == 0 ? owed / loan.years : owed * loan.rate / (1 - std::pow(1 + loan.rate, -loan.years));
    flow_[first].loan -= owed;
    for (int number = first + 1; number <= std::min(first + loan.years, books_.years()); ++number) {
      const Dollars interest = owed * loan.rate;
      const Dollars paid = number == books_.years() ? owed + interest : payment;
      owed += interest - paid;
      flow_[number].loan += paid;
      flow_[number].tax -= terms_.tax * interest;
    }
  }

  const Books& books_;
  const AccountTerms& terms_;
  CashFlow flow_;
};

}  // namespace

int Books::years() const { return static_cast<int>(std::ceil(horizon / year - 1e-9)); }

double Books::share_of_year(int number) const { return std::min(1.0, horizon / year - (number - 1)); }

double Books::discount(int number) const { return std::pow(1 + economics.interest, -number); }

CashFlow cash_flow_of(const std::vector<Outlay>& outlays, const std::vector<RunningYear>& running, const Books& books) {
  Bookkeeper keeper(books);
  for (const Outlay& outlay : outlays) keeper.buy(outlay);
  for (int number = 1; number <= books.years(); ++number) keeper.run(number, running[number - 1]);
  return std::move(keeper).close();
}

Dollars present_value(const CashFlow& flow, const Books& books) {
  Dollars sum;
  for (int number = 0; const CashYear& cash : flow) sum += cash.total() * books.discount(number++);
  return sum;
}

std::optional<Seconds> payback(const CashFlow& own, const CashFlow& other, const Books& books) {
  std::optional<Seconds> time = Seconds{};
  Dollars behind;
  for (int number = 0; number < core::count_of(own); ++number) {
    const Dollars gained = other[number].total() - (own[number].total() - own[number].resale);
    if (behind > Dollars{} && gained >= behind)
      time = (number - 1 + books.share_of_year(number) * (behind / gained)) * year;
    behind -= gained;
    if (behind > Dollars{}) time.reset();
  }
  return time;
}

core::Json as_json(const CashFlow& flow) {
  core::Json years = core::Json::array();
  for (const CashYear& cash : flow) {
    years.push_back({{"year", years.size()},
                     {"purchase", cash.purchase.value()},
                     {"loan", cash.loan.value()},
                     {"utilities", cash.utilities.value()},
                     {"upkeep", cash.upkeep.value()},
                     {"space", cash.space.value()},
                     {"rent", cash.rent.value()},
                     {"tax", cash.tax.value()},
                     {"resale", cash.resale.value()},
                     {"total", cash.total().value()},
                     {"depreciation", cash.depreciation.value()}});
  }
  return years;
}

}  // namespace racktwin::plan
