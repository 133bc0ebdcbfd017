#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace racktwin::plan {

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

/// The first row is the header.
[[nodiscard]] Html html_table(const std::vector<std::vector<std::string>>& rows);
[[nodiscard]] Html bullet_list(const std::vector<std::string>& items);

/// A whole page, with no script and nothing to fetch.
[[nodiscard]] std::string whole_page(const std::string& title, const Html& body);

}  // namespace racktwin::plan
