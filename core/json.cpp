#include "core/json.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/error.hpp"

namespace racktwin::core {
namespace {

constexpr int deepest_json = 64;

/// The library copies values recursively, so depth must be bounded before it sees the text.
void check_nesting(const std::string& text, const std::string& file) {
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\')
      ++i;
    else if (text[i] == '"')
      quoted = !quoted;
    else if (!quoted && (text[i] == '[' || text[i] == '{'))
      ++depth;
    else if (!quoted && (text[i] == ']' || text[i] == '}'))
      --depth;
    if (depth > deepest_json) throw InputError({file}, "is nested more than 64 deep; check that it is the right file");
  }
}

}  // namespace

Json parse_json(const std::string& text, const std::string& file) {
  check_nesting(text, file);
  try {
    return Json::parse(text);
  } catch (const Json::parse_error& error) {
    const auto end = text.begin() + static_cast<std::ptrdiff_t>(std::min(error.byte, text.size()));
    throw InputError({file, 1 + static_cast<int>(std::count(text.begin(), end, '\n'))},
                     "is not valid JSON from here on; it may be cut off, so export it again");
  } catch (const Json::exception& error) {
    throw InputError({file}, std::string(error.what()) + "; export the file again");
  }
}

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace racktwin::core
