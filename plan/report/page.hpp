#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/outputs/markup.hpp"

namespace racktwin::plan {

using core::escaped;
using core::Html;
using core::tag;

/// The first row is the header.
[[nodiscard]] Html html_table(const std::vector<std::vector<std::string>>& rows);
[[nodiscard]] Html bullet_list(const std::vector<std::string>& items);

/// A whole page, with no script and nothing to fetch.
[[nodiscard]] std::string whole_page(const std::string& title, const Html& body);

}  // namespace racktwin::plan
