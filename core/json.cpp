#include "core/json.hpp"

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "core/text.hpp"

namespace racktwin::core {
namespace {

constexpr int deepest_json = 64;
constexpr int most_json_keys = 10'000;

/// The library copies values recursively and looks keys up one by one, so both are bounded before it sees the text.
/// Its own callback would do, but searches a whole list at the end of each object in it.
void check_shape(const std::string& text, const std::string& file) {
  std::array<int, deepest_json + 1> keys{};
  int depth = 0;
  bool quoted = false;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    if (letter == '\\') ++i;
    if (letter == '"') quoted = !quoted;
    if (quoted) continue;
    if (letter == '[' || letter == '{') {
      if (++depth > deepest_json)
        throw InputError({file}, "is nested more than 64 deep; check that it is the right file");
      keys[depth] = 0;
    } else if (letter == ']' || letter == '}') {
      depth = std::max(depth - 1, 0);
    } else if (letter == ':' && depth > 0 && ++keys[depth] > most_json_keys) {
      throw InputError({file}, "has an object with more than 10,000 keys; check that it is the right file");
    }
  }
}

Json parse_with(const std::string& text, const std::string& file, const Json::parser_callback_t& callback) {
  check_shape(text, file);
  try {
    return Json::parse(text, callback);
  } catch (const Json::parse_error& error) {
    const auto end = text.begin() + static_cast<std::ptrdiff_t>(std::min(error.byte, text.size()));
    throw InputError({file, 1 + static_cast<int>(std::count(text.begin(), end, '\n'))},
                     "is not valid JSON from here on; export it again if it is cut off, and take out any comment, NaN "
                     "or comma before a closing bracket");
  } catch (const Json::out_of_range& error) {
    throw InputError({file}, std::string(error.what()) + "; export the file again");
  }
}

}  // namespace

Json parse_json(const std::string& text, const std::string& file) { return parse_with(text, file, nullptr); }

Json parse_json(const std::string& text, const std::string& file, const std::string& list,
                const std::function<void(const Json&)>& take) {
  const std::vector<std::string> path = split(list, '.');
  const auto depth_of_list = static_cast<int>(path.size());
  bool is_inside = false;
  return parse_with(text, file, [&](int depth, Json::parse_event_t event, Json& parsed) {
    if (depth <= depth_of_list && event == Json::parse_event_t::key)
      is_inside = depth == depth_of_list && parsed == path.back();
    if (depth != depth_of_list + 1 || event != Json::parse_event_t::object_end) return true;
    if (is_inside) take(parsed);
    return !is_inside;
  });
}

std::string to_text(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace racktwin::core
