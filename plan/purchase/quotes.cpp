#include "plan/purchase/quotes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "core/files/file.hpp"
#include "core/settings/catalog.hpp"
#include "core/tables/cell.hpp"
#include "core/tables/table.hpp"
#include "core/text.hpp"
#include "plan/purchase/wanted.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::plan {
namespace {

using Per = Quote::Per;

constexpr Bytes largest_table_of_quotes = mebibyte;

Per quoted_unit(const std::string& written, const std::string& item) {
  const bool is_switch = core::catalog::has("switches", item);
  const bool is_node = core::catalog::has("nodes", item);
  if (!is_switch && !is_node && !core::catalog::has("gpus", item)) {
    core::Names known;
    for (const char* kind : {"nodes", "gpus", "switches"})
      std::ranges::copy(core::catalog::names(kind), std::back_inserter(known));
    throw core::ValueError(
        fmt::format("'{}' is no node, GPU or switch of the catalog; {}", item, core::suggest(item, known)));
  }

  const std::string word = core::replace_all(core::replace_all(core::plain_words(written), "per ", ""), " ", "-");
  if (word.empty() && !is_switch && is_node && core::contains(item, "nvl"))
    throw core::ValueError(
        fmt::format("a price of {} could be for a tray or a rack; write node or rack under `per`", item));
  if (word.empty()) return is_switch ? Per::switch_unit : is_node ? Per::node : Per::gpu;
  const auto per =
      static_cast<Per>(core::choose(word, {"gpu", "node", "rack", "switch", "gpu-hour", "reserved-gpu-hour"}));
  if (is_switch != (per == Per::switch_unit))
    throw core::ValueError(fmt::format("{} is not sold by the {}; correct `per`", item, word));
  return per;
}

/// That of the cell, else of its row, else of the header's brackets, else dollars.
std::string quoted_currency(const core::Table& table, const core::Row& row, int column, const std::string& of_cells) {
  const std::string& header = table.header.at(column);
  const auto bracket = header.find('(');
  const std::string of_header =
      bracket == std::string::npos ? "" : header.substr(bracket + 1, header.find(')') - bracket - 1);
  for (const std::string& currency : {row.at(table.find("currency")), of_cells, of_header}) {
    if (!currency.empty()) return currency;
  }
  return "USD";
}

int price_column(const core::Table& table) {
  const auto found = std::ranges::find_if(table.header.cells, [](const std::string& header) {
    const std::string plain = core::plain_words(header.substr(0, header.find('(')));
    return plain == "price" || plain == "unit price";
  });
  return found == table.header.cells.end() ? -1 : static_cast<int>(found - table.header.cells.begin());
}

/// The parts keep their shares of the price, as earlier quotes have left them.
void set_node_price(Dollars price, core::Node& document) {
  const topology::Node node = smallest_cluster(document).node;
  const double share = node.price() > Dollars{} ? price / node.price() : 0;
  const Dollars host = share * node.host.price;
  const Dollars nic = share * node.host.nic_price;
  core::assign(document,
               fmt::format("cluster.node={{gpu: {{price: {} USD}}, host: {{price: {} USD, nic_price: {} USD}}}}",
                           (price - host - node.nics * nic).value() / node.gpus, host.value(), nic.value()));
}

}  // namespace

std::vector<Quote> read_quotes(const std::string& path, core::ExchangeRates rates) {
  core::Table table =
      core::table_under_header(core::read_text(path, largest_table_of_quotes), path, [](const core::Row& row) {
        const core::Table header{.header = row};
        return header.find("item") >= 0 && price_column(header) >= 0;
      });
  if (table.rows.empty())
    throw core::InputError({path}, "is no table of quotes; it needs rows under the columns item and price");

  const int column = price_column(table);
  const std::string of_cells = table.take_unit(column);
  const auto prices = table.numbers(column);
  std::vector<Quote> quotes;
  for (std::size_t index = 0; const core::Row& row : table.rows) {
    try {
      const auto price = prices[index++];
      if (!(price > 0)) throw core::ValueError("has no price above 0; give one, or remove the row");
      const std::string item = core::lower(row.at(table.find("item")));
      const Per per = quoted_unit(row.at(table.find("per")), item);
      const auto is_same = [&](const Quote& other) { return other.item == item && other.per == per; };
      if (const auto same = std::ranges::find_if(quotes, is_same); same != quotes.end())
        throw core::ValueError(fmt::format("{} is also quoted on line {}; remove one", item, same->where.line));
      const std::string amount = fmt::format("{} {}", *price, quoted_currency(table, row, column, of_cells));
      quotes.push_back({item, per, Dollars(core::parse_quantity(amount, Dollars::dimension, rates)), {path, row.line}});
    } catch (const core::ValueError& error) {
      throw core::InputError({path, row.line}, error.what());
    }
  }
  return quotes;
}

std::vector<Quote> apply_quotes(const std::vector<Quote>& quotes, core::Node& document) {
  std::vector<Quote> applied;
  const topology::Cluster cluster = smallest_cluster(document);
  const topology::Node& node = cluster.node;
  for (const Quote& quote : quotes) {
    const bool is_of_node = quote.item == node.name || quote.item == node.gpu.name;
    if (quote.per == Per::switch_unit ? quote.item != cluster.design.switch_model->name : !is_of_node) continue;

    applied.push_back(quote);
    static const std::map<Per, const char*> keys{{Per::gpu, "cluster.node.gpu.price={} USD"},
                                                 {Per::switch_unit, "fabric.switch.price={} USD"},
                                                 {Per::gpu_hour, "cluster.node.gpu.on_demand={} USD/h"},
                                                 {Per::reserved_gpu_hour, "cluster.node.gpu.reserved={} USD/h"}};
    if (keys.contains(quote.per)) {
      core::assign(document, fmt::format(fmt::runtime(keys.at(quote.per)), quote.price.value()));
    } else {
      set_node_price(quote.price / (quote.per == Per::rack ? node.per_rack : 1), document);
    }
  }
  return applied;
}

}  // namespace racktwin::plan
