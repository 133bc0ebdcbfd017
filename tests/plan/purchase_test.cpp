#include <fmt/core.h>

#include "plan/accounts/cash_flow.hpp"
#include "plan/make_plan.hpp"
#include "plan/purchase/job_sizes.hpp"
#include "plan/purchase/quotes.hpp"
#include "plan/purchase/timetable.hpp"
#include "plan/purchase/yearly_use.hpp"
#include "plan/report/report.hpp"
#include "testing.hpp"

namespace racktwin::testing {
namespace {

const std::string small_purchase = R"(
name: small
cluster: {node: dgx-h100}
jobs:
  - {name: pretrain, model: gpt3-1.3b, tokens: 4T, batch: {global: 128, sequence_length: 2048}, parallelism: {preset: auto, context: [1], pipeline: [1]}}
  - {name: chat, kind: serving, model: llama3-8b, parallelism: {preset: auto, tensor: [1]},
     requests: {rate: 60/s, count: 100, daily: {swing: 0.5}, input_tokens: 1000, output_tokens: 200}}
plan:
  choices: {node: [dgx-h100, hgx-b200], gpus: [8, 20, 32, 48]}
  horizon: 4 years
  demand:
    - {job: pretrain, runs_a_year: 5, deadline: 60 days}
    - {job: chat, growth: 100% a year, next_token: 30 ms}
)";

plan::PlanResult purchased(const Overrides& overrides = {}, int workers = 2) {
  core::Node document = core::parse_document(small_purchase, "purchase.yaml");
  for (const auto& assignment : overrides) core::assign(document, assignment);
  return plan::make_plan(document, workers, [](int /*done*/, int /*total*/) {});
}

std::vector<double> yearly_totals(const plan::CashFlow& flow) {
  std::vector<double> totals;
  for (const plan::CashYear& cash : flow) totals.push_back(std::round(cash.total().value() * 100) / 100);
  return totals;
}

TEST_CASE("a cluster's size in GPUs, racks or power comes in whole nodes and NVLink domains") {
  const auto nodes = [](const std::string& cluster, const Overrides& overrides = {}) {
    return scenario_of("cluster: " + cluster, overrides).cluster.nodes;
  };
  CHECK(nodes("{gpus: 9}") == 2);
  CHECK(nodes("{gpus: 100, node: gb300-nvl72}") == 36);
  CHECK(nodes("{racks: 3, node: gb300-nvl72}") == 54);
  CHECK(nodes("{racks: 3}", {"cluster.nodes=5"}) == 5);
  CHECK(nodes("{nodes: 3}", {"cluster.gpus=64"}) == 8);
  CHECK_SAYS(refusal("cluster: {nodes: 2, racks: 3}"), "gives the size too");

  const int most = nodes("{power: 1 MW}");
  CHECK(at(run(fmt::format("cluster: {{nodes: {}}}", most)), "energy.design_kw") <= 1000);
  CHECK(at(run(fmt::format("cluster: {{nodes: {}}}", most + 1)), "energy.design_kw") > 1000);
}

TEST_CASE("the accounts match a sheet worked by hand") {
  plan::Books books{3 * year,
                    {.staff = Dollars(7), .licences = Dollars(1), .space = Dollars(2), .price_fall = 0.5},
                    {.hardware_life = 2 * year, .plant_life = 10 * year, .maintenance = 0.1, .interest = 0.25}};
  const std::vector<plan::Outlay> outlays{{{}, Dollars(1000), Dollars(200)}};
  const std::vector<plan::RunningYear> running(3, {Dollars(30), Dollars(40), 3, kilowatt, SquareMetres(5)});

  // Each year: 30 of energy, 10 of staff and licences, 10 of space, a tenth of what is held, and a rent that halves.
  // The hardware is bought again after two years, at a quarter of its price.
  const plan::CashFlow flow = plan::cash_flow_of(outlays, running, books);
  CHECK(yearly_totals(flow) == std::vector<double>{1200, 210, 440, 105});
  CHECK(plan::present_value(flow, books).value() == near(1200 + 168 + 281.6 + 53.76));
  CHECK(flow[1].depreciation.value() == near(520));

  books.terms.resale = 0.5;  // Of 125 and 140 that are not written off.
  CHECK(yearly_totals(plan::cash_flow_of(outlays, running, books)).back() == 105 - 132.5);

  books.terms.resale = 0;
  books.terms.tax = 0.2;  // Of 210 of costs and 520 of depreciation.
  CHECK(yearly_totals(plan::cash_flow_of(outlays, running, books))[1] == 210 - 146);

  books.terms.tax = 0;
  books.terms.loan = {0.5, 0.25, 2};  // 600 takes two payments of 416.67, and at the discount rate changes no value.
  const plan::CashFlow financed = plan::cash_flow_of(outlays, running, books);
  CHECK(yearly_totals(financed) == std::vector<double>{600, 626.67, 731.67, 261.25});
  CHECK(plan::present_value(financed, books).value() == near(plan::present_value(flow, books).value()));

  books.terms.loan = {};
  books.terms.housing = plan::Housing::colocate;
  CHECK(yearly_totals(plan::cash_flow_of(outlays, running, books))[1] == 30 + 10 + 100 + 40 + 12 * 180);

  const plan::CashFlow rented{{}, {.rent = Dollars(1010)}, {.rent = Dollars(1240)}, {.rent = Dollars(500)}};
  CHECK(plan::payback(flow, rented, books).value_or(day) / year == near(1.5));
}

TEST_CASE("a timetable never holds more GPUs than there are, and fills the year") {
  const auto starts =
      plan::timetable_of({{8, 200 * day}, {8, 200 * day}, {16, 100 * day}, {8, 100 * day}, {32, day}}, 16);
  CHECK(starts == std::vector<std::optional<Seconds>>{100 * day, 100 * day, Seconds{}, std::nullopt, std::nullopt});

  for (int seed = 0; seed < 30; ++seed) {
    Dice dice(seed);
    std::vector<plan::Booking> bookings(12);
    for (plan::Booking& booking : bookings) booking = {dice.between(1, 40), dice.between(1, 150) * day};
    const auto times = plan::timetable_of(bookings, 40);
    for (const auto& moment : times) {
      int held = 0;
      for (std::size_t run = 0; moment && run < times.size(); ++run)
        held += times[run] && *times[run] <= *moment && *moment < *times[run] + bookings[run].length
                    ? bookings[run].gpus
                    : 0;
      CHECK(held <= 40);
    }
  }
  CHECK(plan::batch_for(4608, 4000, 5000, 4096) == 4608);
  CHECK(plan::batch_for(1280, 500, 700, 512) == 640);
}

TEST_CASE("training takes the night's serving GPUs, and the rest is rented in the cheapest way") {
  const plan::Rents rents{Dollars(4) / hour, Dollars(2) / hour};
  plan::Needs needs{{{.peak_gpus = 150, .daily = {0.5}}}, {{.mean_gpus = 120, .growth = 1}}, 200, 0, 1, rents, rents};

  // Serving has a mean of 100, which leaves 50 by day and 0.8 of 50 more at night.
  const plan::YearlyUse use = plan::use_in_year(needs, 0);
  CHECK(use.serving == near(100));
  CHECK(use.at_night == near(40));
  CHECK(use.rented == near(30));
  CHECK(use.bill.reserved.value() == near(30 * 2 * 8760));
  CHECK(plan::use_in_year(needs, 1).rented == near(150));

  needs.batches[0].duty = 0.25;  // Reserved GPUs would stand idle for three quarters of the year.
  CHECK(plan::use_in_year(needs, 0).bill.on_demand.value() == near(30 * 4 * 8760));
}

TEST_CASE("a purchase's winner keeps its promises through a whole year, and its figures add up") {
  const plan::PlanResult result = purchased();
  const Json& best = result.summary["front"][0];
  double discounted = 0;
  for (const Json& cash : best["cash_flow"]) discounted += at(cash, "total") / std::pow(1.08, at(cash, "year"));
  CHECK(discounted == near(at(best, "npv")));
  double shares = 0;
  for (const Json& design : result.summary["front"]) {
    shares += at(design, "best_share");
    CHECK(at(design, "npv") >= at(best, "npv"));
    CHECK(design["gpus"].get<int>() % 8 == 0);
  }
  CHECK(shares == near(1));
  CHECK(at(best, "npv_low") < at(best, "npv"));

  const Json whole = run(core::content_of(result.files, best["scenario"]));
  CHECK(whole["feasible"] == true);
  CHECK(at(whole, "duration_s") < 366 * day.value());
  CHECK(at(whole, "cost.capex") == near(at(best, "cost")));
  CHECK(at(whole, "energy.design_kw") == near(at(best, "design_kw")));
  CHECK(at(whole, "energy.pue") == near(at(result.summary, "purchase.years.0.pue"), 0.01));
  CHECK(at(whole, "energy.facility_kwh") == near(at(result.summary, "purchase.years.0.energy_kwh"), 0.08));
  REQUIRE(whole["jobs"].size() == 6);
  CHECK(at(whole, "jobs.0.next_token_s.p99") <= 0.03);
  CHECK(at(whole, "jobs.0.requests") == near(60 * year.value(), 0.01));
  for (std::size_t job = 1; job < 6; ++job)
    CHECK(at(whole["jobs"][job], "wait_s") + at(whole["jobs"][job], "duration_s") <= 60 * day.value());

  CHECK(purchased({}, 1).files == result.files);
  const std::string page = plan::search_report("small", result.summary, "");
  for (const char* part :
       {"Buy ", "The runners-up", "Cash flow", "Own or rent", "The floor", "The bill", "estimate for 2025"})
    CHECK_SAYS(page, part);
}

TEST_CASE("a purchase finds what planning each design alone does, and a tighter limit never helps") {
  const Json all = purchased().summary;
  double least = HUGE_VAL;
  for (const std::string node : {"dgx-h100", "hgx-b200"}) {
    for (const int gpus : {8, 20, 32, 48}) {
      const Json alone = purchased({fmt::format("plan.choices={{node: [{}], gpus: [{}]}}", node, gpus)}).summary;
      if (alone["feasible"] == true) least = std::min(least, at(alone, "front.0.npv"));
    }
  }
  CHECK(at(all, "front.0.npv") == near(least));

  const Json tighter =
      purchased({fmt::format("plan.limits.budget={} USD", at(all, "front.0.cost") - 1), "plan.rent=any"}).summary;
  CHECK(at(tighter, "front.0.cost") < at(all, "front.0.cost"));
  CHECK(at(tighter, "front.0.npv") >= at(purchased({"plan.rent=any"}).summary, "front.0.npv"));
  CHECK(purchased({"plan.limits.pue=1.01"}).summary["remedies"][0]["relax"][0]["limit"] == "pue");
}

TEST_CASE("a job whose batch no layout divides at the first size tried still finds the smallest that is on time") {
  // 16 H100s take 52 days, and the first guess is 24.
  const plan::PlanResult result = purchased({"plan.choices.node=[dgx-h100]"});
  CHECK(at(result.summary, "purchase.services.0.gpus") == 16);
}

TEST_CASE("a purchase proposes sizes, mixes fleets, carries a queue, and takes quotes") {
  const Folder folder;
  const std::string quotes =
      folder.write("quotes.csv", "Offers of May\n\nItem;Unit price (USD);Per\nDGX-H100;200 000,00;node\n");
  const plan::PlanResult result =
      purchased({"plan.choices=null", "plan.choices.node=[dgx-h100]", "plan.serving_nodes=[hgx-h200]",
                 "plan.quotes=" + quotes, "scheduler.arrivals={count: 200, rate: 1/h, duration: 2 h}"});
  CHECK(at(result.summary, "evaluated") > 4);
  CHECK_SAYS(core::to_text(result.summary["purchase"]["designs"]), "of hgx-h200 to serve");
  CHECK_SAYS(core::to_text(result.summary["purchase"]["services"]), "the log's jobs");
  CHECK(at(result.summary, "purchase.hall.bill.0.price") ==
        near(200'000 * at(result.summary, "purchase.hall.bill.0.count")));
  for (const Json& design : result.summary["front"])
    CHECK(refusal(core::content_of(result.files, design["scenario"])).empty());

  const auto refused = [&](const std::string& table) {
    return complaint([&] { std::ignore = plan::read_quotes(folder.write("bad.csv", table), {}); });
  };
  CHECK_SAYS(refused("item,price\ngb300-nvl72,3500000\n"),
             "bad.csv:2: a price of gb300-nvl72 could be for a tray or a rack");
  CHECK_SAYS(refused("item,price\ndgx-h10,1\n"), "did you mean");
  CHECK_SAYS(complaint([] { purchased({"plan.demand.0.job=pretran"}); }), "did you mean 'pretrain'");
}

TEST_CASE("a purchase is checked without a size, whatever its jobs need") {
  const Folder folder;
  const std::string file = folder.write(
      "buy.yaml", "{jobs: [{name: work, gpus: 64, duration: 10 days}], plan: {demand: [{job: work, runs_a_year: 2}]}}");
  CHECK(shell("racktwin check " + file).status == 0);
  CHECK(shell("racktwin check --set cluster.nodes=1 " + file).status == 2);
}

}  // namespace

}  // namespace racktwin::testing
