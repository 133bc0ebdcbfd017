#include "core/settings/schema.hpp"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>

#include "core/json.hpp"
#include "core/settings/catalog.hpp"
#include "core/text.hpp"

namespace racktwin::core {
namespace {

using Type = Setting::Type;

Json section_schema(const Settings& settings);

Json item_schema(const Setting& setting) {
  switch (setting.type) {
    case Type::count:
    case Type::number:
      return {{"type", {setting.type == Type::count ? "integer" : "number", "string"}},
              {"minimum", setting.lowest},
              {"maximum", setting.highest}};
    case Type::quantity:
      return {{"type", {"string", "number"}}, {"examples", {example_of(setting.dimension)}}};
    case Type::flag:
      return {{"type", "boolean"}};
    case Type::choice:
      return {{"enum", setting.choices}};
    case Type::text:
    case Type::path:
      return {{"type", {"string", "number"}}};
    case Type::custom:
      return Json::object();
    case Type::section:
      break;
  }
  Json schema;
  Settings members;
  setting.with_members(members, [&](Settings& declared) { schema = section_schema(declared); });
  if (!setting.catalog_kind.empty() || members.normalise) schema["type"] = {"object", "string", "number"};
  if (!setting.catalog_kind.empty()) {
    schema["examples"] = catalog::names(setting.catalog_kind);
    schema["properties"]["preset"] = {{"type", "string"}, {"examples", schema["examples"]}};
  }
  if (members.typical) schema["properties"]["based_on"] = {{"type", "string"}};
  return schema;
}

Json section_schema(const Settings& settings) {
  Json properties = Json::object();
  for (const auto& setting : settings.all()) {
    Json schema = item_schema(setting);
    if (setting.is_list) schema = {{"anyOf", {{{"type", "array"}, {"items", schema}}, schema}}};
    schema["description"] =
        setting.help + (setting.default_text.empty() ? "" : " Default: " + setting.default_text + ".");
    properties[setting.key] = schema;
  }
  return {{"type", "object"}, {"additionalProperties", false}, {"properties", properties}};
}

std::string describe_type(const Setting& setting) {
  switch (setting.type) {
    case Type::count:
      return "count";
    case Type::number:
      return setting.highest < 1e6 ? fmt::format("number, {} to {}", setting.lowest, setting.highest) : "number";
    case Type::quantity:
      return "like `" + example_of(setting.dimension) + "`";
    case Type::flag:
      return "true or false";
    case Type::choice:
      return alternatives(setting.choices);
    case Type::path:
      return "path";
    case Type::section:
      return setting.catalog_kind.empty() ? "section" : "section, or a name from `" + setting.catalog_kind + "`";
    default:
      return "text";
  }
}

/// The first path at which each table of keys was met.
using StatedTables = std::map<std::string, std::string>;

std::string table_of(const Settings& settings) {
  std::string table = "| Key | Value | Default | Meaning |\n|---|---|---|---|\n";
  for (const auto& setting : settings.all()) {
    table += fmt::format("| `{}` | {}{} | {} | {} |\n", setting.key, setting.is_list ? "list: " : "",
                         describe_type(setting), setting.is_required ? "required" : setting.default_text, setting.help);
  }
  return table;
}

std::string reference_of(const Settings& settings, const std::string& path, StatedTables& stated) {
  const std::string heading = fmt::format("\n## {}\n\n", path.empty() ? "Top level" : "`" + path + "`");
  const auto [table, is_new] = stated.emplace(table_of(settings), path);
  if (!is_new) return heading + fmt::format("As `{}`.\n", table->second);

  std::string text = heading + table->first;
  for (const auto& setting : settings.all()) {
    if (setting.type != Type::section) continue;
    const std::string inner = (path.empty() ? "" : path + ".") + setting.key + (setting.is_list ? "[]" : "");
    Settings members;
    setting.with_members(members, [&](Settings& declared) { text += reference_of(declared, inner, stated); });
  }
  return text;
}

}  // namespace

std::string json_schema(const Settings& settings, const std::string& title) {
  Json schema{{"$schema", "http://json-schema.org/draft-07/schema#"}, {"title", title}};
  schema.update(section_schema(settings));
  return to_text(schema);
}

std::string markdown_reference(const Settings& settings) {
  StatedTables stated;
  return reference_of(settings, "", stated);
}

}  // namespace racktwin::core
