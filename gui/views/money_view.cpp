#include "gui/views/money_view.hpp"

#include <QHBoxLayout>

#include "gui/data/wording.hpp"
#include "gui/widgets/pieces.hpp"
#include "gui/widgets/theme.hpp"
#include "plan/report/plan_parts.hpp"
#include "plan/report/purchase_page.hpp"

namespace racktwin::gui {
namespace {

std::vector<std::shared_ptr<const Sweep>> purchases_in(const Studies& studies) {
  auto found = studies.sweeps();
  std::erase_if(found, [](const auto& sweep) { return !sweep->purchase; });
  return found;
}

}  // namespace

MoneyView::MoneyView(Workspace& workspace, Studies& studies)
    : View(workspace, "money"), studies_(studies), subject_(named_combo("money of")) {
  add_control("Of", subject_);
  connect(subject_, &QComboBox::currentIndexChanged, this, [this](int chosen) {
    const auto purchases = purchases_in(studies_);
    wants_design_ = chosen >= std::ssize(purchases);
    if (!wants_design_) studies_.choose(purchases[chosen]);
    request_refresh();
  });
  studies.changed.listen(this, [this] { request_refresh(); });
  studies.wants_view.listen(this, [this](const QString& /*view*/) { wants_design_ = false; });

  auto* row = new QHBoxLayout;
  for (const char* name : {"spending", "own or rent"}) {
    const auto [label, bars] =
        charts_.emplace_back(plain_label("", Tone::plain, 1, true), new Bars(name, Qt::Horizontal));
    QFrame* card = card_of({label, bars});
    static_cast<QBoxLayout*>(card->layout())->addStretch();
    row->addWidget(card, 1);
  }
  body()->addLayout(row);
  for (TableCard* card : {cash_, rivals_, doubts_, bill_}) body()->addWidget(card);
  body()->addStretch(1);
}

void MoneyView::refresh(bool /*is_restyled*/) {
  const auto purchases = purchases_in(studies_);
  const std::vector<Shown> selection = workspace().selection();
  QStringList subjects;
  for (const auto& purchase : purchases) subjects << purchase->name();
  if (!selection.empty()) subjects << "the selected design";
  if (subjects.isEmpty()) return show_absence(workspace().selected());

  const auto shown = std::ranges::find(purchases, studies_.sweep()) - purchases.begin();
  const auto chosen = std::min<qsizetype>(wants_design_ ? subjects.size() : shown, subjects.size() - 1);
  offer_choices(subject_, subjects);
  choose_quietly(subject_, chosen);
  chosen < std::ssize(purchases) ? show_purchase(*purchases[chosen]) : show_design(selection.front());
}

void MoneyView::show_amounts(int chart, const QString& title, const Amounts& amounts) {
  Bars::Content content{.figure = "cost.total", .sets = {{title, theme().part(chart == 0 ? 0 : 2)}}};
  for (const auto& [name, dollars] : amounts) {
    content.categories.push_back(name);
    content.marks.emplace_back(Qt::transparent);
    content.sets[0].values.push_back(std::max(0.0, dollars));
  }
  content.tip_of = [amounts](int /*set*/, int at) {
    return tooltip({amounts[at].first, spoken("cost", amounts[at].second)});
  };
  charts_[chart].second->set_content(content);
  charts_[chart].first->setText(title + " (" + charts_[chart].second->unit() + ")");
}

void MoneyView::show_purchase(const Sweep& study) {
  const core::Json& plan = *study.purchase;
  const core::Json& purchase = plan.at("purchase");
  Amounts years;
  Amounts ways;
  for (const core::Json& cash : purchase.at("cash_flow"))
    years.emplace_back(years.empty() ? "at the start" : QString("year %1").arg(years.size()),
                       cash.at("total").get<double>() - cash.at("resale").get<double>());
  for (const core::Json& way : purchase.at("own_or_rent")) ways.emplace_back(qt(way.at("way")), way.at("npv"));
  show_amounts(0, "Money spent, before any resale", years);
  show_amounts(1, "Own or rent, in present value", ways);

  cash_->show_rows(plan::cash_flow_rows(purchase["cash_flow"]));
  rivals_->show_rows(plan::runner_up_rows(purchase.at("runners_up")));
  doubts_->show_rows(plan::sensitivity_rows(purchase.at("sensitivities")));
  bill_->show_rows(plan::bill_rows(purchase.at("hall").at("bill")));
  show_page(qt(plan.at("verdict")), study.reasons.mid(0, 5).join(' '));
}

void MoneyView::show_design(const Shown& design) {
  const Result& result = *design.result;
  Amounts parts;
  core::Json bill = core::Json::array();
  for (const auto& [part, price] : result.at("cost.capex_breakdown").items()) {
    if (price > 0) parts.emplace_back(qt(part), price);
    if (price > 0 && (part != "network" || result.at("pools").size() > 1))
      bill.push_back({{"part", part}, {"price", price}});
  }
  for (core::Json line : result.at("pools").size() > 1 ? core::Json::array() : result.at("fabric.bill")) {
    line["part"] = line.at("network");
    bill.push_back(line);
  }

  Amounts ways{{"own", result.figure("cost.total")}};
  for (const std::string way : {"reserved", "on_demand", "spot"}) {
    if (const double price = result.figure("cost.cloud_" + way + ".total"); price > 0)
      ways.emplace_back("rent, " + qt(way).replace('_', ' '), price);
  }
  show_amounts(0, "Purchase price", parts);
  show_amounts(1, "Own or rent, for this run", ways);

  for (TableCard* card : {cash_, rivals_, doubts_}) card->show_rows({});
  bill_->show_rows(plan::bill_rows(bill));
  const QString hourly = spoken("cost", result.figure("cost.per_gpu_hour"));
  show_page(design.name + " costs " + spoken("cost", result.figure("cost.capex")) + " to buy" +
                (hourly.isEmpty() ? "" : ", and " + hourly + " a GPU-hour"),
            "Run > New purchase gives the cash flow over years of such work.", {design});
}

std::string MoneyView::csv() const { return cash_->csv().empty() ? bill_->csv() : cash_->csv(); }

}  // namespace racktwin::gui
