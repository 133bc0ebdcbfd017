#pragma once

#include <string>

#include "core/quantity.hpp"

namespace racktwin::core {

/// Three figures, in the unit that people say aloud: "24.1 days", "812 MWh", "$1.9M".
[[nodiscard]] std::string spoken(Seconds time);
[[nodiscard]] std::string spoken(Bytes size);
[[nodiscard]] std::string spoken(Bandwidth rate);
[[nodiscard]] std::string spoken(Watts power);
[[nodiscard]] std::string spoken(Joules energy);
[[nodiscard]] std::string spoken(Kilograms mass);
[[nodiscard]] std::string spoken(Dollars money);
[[nodiscard]] std::string spoken_count(double count);
[[nodiscard]] std::string three_figures(double number);
[[nodiscard]] std::string percent(double share);

/// "16,384".
[[nodiscard]] std::string grouped(long long count);
/// "1 node", "1,024 nodes".
[[nodiscard]] std::string counted(long long count, const std::string& noun);

}  // namespace racktwin::core
