#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <string>

namespace racktwin::core {

/// Keeps keys in the order written. A source file that builds or reads one includes <nlohmann/json.hpp>.
using Json = nlohmann::ordered_json;

/// A data file too large for the YAML reader. A syntax error is an InputError with its line.
[[nodiscard]] Json parse_json(const std::string& text, const std::string& file);

/// The same, but each object of the `list`, a dotted path, goes to `take` as it is read, and is not kept.
[[nodiscard]] Json parse_json(const std::string& text, const std::string& file, const std::string& list,
                              const std::function<void(const Json&)>& take);

/// Ends in a newline. `indent` -1 gives one line.
[[nodiscard]] std::string to_text(const Json& json, int indent = 2);

}  // namespace racktwin::core
