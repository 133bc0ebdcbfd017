#pragma once

#include <string>
#include <string_view>

#include "core/json.hpp"

namespace racktwin::core {

/// Text that is already markup. Everything else that goes into a page is escaped on the way.
struct Html {
  std::string markup;

  Html& operator+=(const Html& more) {
    markup += more.markup;
    return *this;
  }
  friend Html operator+(Html first, const Html& second) { return first += second; }
};

[[nodiscard]] Html escaped(std::string_view text);

/// `opening` is the tag's name and its attributes, which hold nothing of the user's.
[[nodiscard]] Html tag(const std::string& opening, const Html& content);
[[nodiscard]] Html tag(const std::string& opening, std::string_view text);

/// A list of flat objects as a table, with a column for each key that any of them has.
[[nodiscard]] std::string csv_of(const Json& rows);

}  // namespace racktwin::core
