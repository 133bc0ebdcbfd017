#pragma once

#include <string>
#include <vector>

#include "core/settings/document.hpp"
#include "core/units.hpp"

namespace racktwin::plan {

struct Quote {
  enum class Per { gpu, node, rack, switch_unit, gpu_hour, reserved_gpu_hour };

  std::string item;  // A name of the catalog.
  Per per = Per::gpu;
  Dollars price;
  core::Location where;
};

/// A table with the columns item and price, and optionally per and currency. Throws InputError.
[[nodiscard]] std::vector<Quote> read_quotes(const std::string& path, core::ExchangeRates rates);

/// Writes those that concern this scenario's hardware into it. Returns them.
std::vector<Quote> apply_quotes(const std::vector<Quote>& quotes, core::Node& document);

}  // namespace racktwin::plan
