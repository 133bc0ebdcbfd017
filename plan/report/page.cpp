#include "plan/report/page.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

namespace racktwin::plan {
namespace {

constexpr const char* style_sheet = R"(
body{font:15px/1.5 system-ui,sans-serif;color:#1c2530;background:#fff;max-width:1000px;margin:36px auto;padding:0 24px}
h1{font-size:26px;margin:0 0 12px;overflow-wrap:anywhere}
h2{font-size:18px;margin:34px 0 10px;padding-bottom:4px;border-bottom:1px solid #d9dee5;break-after:avoid}
.verdict{font-size:18px;background:#eef5fb;border-left:4px solid #0072b2;padding:12px 16px;margin:0 0 16px}
.scroll{overflow-x:auto}
table{border-collapse:collapse;width:100%;font-size:14px;font-variant-numeric:tabular-nums}
th,td{padding:5px 8px;text-align:right;border-bottom:1px solid #e8ebef}
th{color:#55616f;font-weight:600}
td.short{white-space:nowrap}
th:first-child,td:first-child{text-align:left}
.charts{display:grid;grid-template-columns:repeat(auto-fit,minmax(420px,1fr));gap:20px 32px;margin-top:16px}
figure{margin:0;break-inside:avoid}
figcaption{font-weight:600;margin-bottom:4px}
svg{width:100%;height:auto;font:12px system-ui,sans-serif;fill:#1c2530}
.legend{font-size:12px;color:#55616f}
.legend span{display:inline-block;margin-right:12px}
.legend i{display:inline-block;width:10px;height:10px;margin-right:4px;border-radius:2px}
.note{color:#55616f;font-size:13px}
.scroll+.scroll,figure+.scroll{margin-top:16px}
td.words,th.words{text-align:left}
td.words{min-width:10em;overflow-wrap:anywhere}
h2+p{break-after:avoid}
.floor svg{max-width:620px;max-height:520px}
@page{margin:16mm}
@media print{body{margin:0;padding:0;font-size:12px;print-color-adjust:exact}table{font-size:10.5px}
.scroll{overflow:visible}tr,.floor{break-inside:avoid}.charts{grid-template-columns:1fr 1fr}}
)";

constexpr std::size_t longest_unbroken_cell = 24;

}  // namespace

Html html_table(const std::vector<std::vector<std::string>>& rows) {
  const auto has_words = [&](std::size_t column) {
    return std::ranges::any_of(
        rows, [&](const auto& row) { return column < row.size() && row[column].size() > longest_unbroken_cell; });
  };
  std::vector<std::string> kinds;
  while (!rows.empty() && kinds.size() < rows.front().size())
    kinds.emplace_back(has_words(kinds.size()) ? " class=words" : " class=short");

  Html lines;
  for (const auto& row : rows) {
    const bool is_header = &row == rows.data();
    Html cells;
    for (std::size_t column = 0; column < std::min(row.size(), kinds.size()); ++column)
      cells += tag((is_header ? "th" : "td") + kinds[column], row[column]);
    lines += is_header ? tag("thead", tag("tr", cells)) : tag("tr", cells);
  }
  return tag("div class=scroll", tag("table", lines));
}

Html bullet_list(const std::vector<std::string>& items) {
  Html list;
  for (const auto& item : items) list += tag("li", item);
  return tag("ul", list);
}

std::string whole_page(const std::string& title, const Html& body) {
  const Html head = Html{"<meta charset=utf-8><meta name=viewport content='width=device-width'>"} +
                    tag("title", title) + tag("style", Html{style_sheet});
  return "<!DOCTYPE html>\n" + tag("html lang=en", tag("head", head) + tag("body", tag("h1", title) + body)).markup;
}

}  // namespace racktwin::plan
