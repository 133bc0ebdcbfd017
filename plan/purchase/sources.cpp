#include "plan/purchase/sources.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "core/settings/catalog.hpp"
#include "core/text.hpp"

namespace racktwin::plan {
namespace {

/// Through the entry's chain of presets. A note on a section holds for its figures, and with no figure any note does.
std::string catalog_note(const std::string& kind, std::string name, const std::string& figure) {
  for (; core::catalog::has(kind, name); name = core::catalog::entry(kind, name).text_of("preset")) {
    const core::Node& entry = core::catalog::entry(kind, name);
    const core::Node* notes = entry.find("sources");
    if (notes == nullptr || (!figure.empty() && entry.written_at(figure) == nullptr)) continue;
    for (const std::string& wanted : {figure, figure.substr(0, figure.find('.'))}) {
      for (const core::Node& note : notes->children) {
        if (figure.empty() || std::ranges::count(core::split(note.key, ','), wanted) > 0) return note.text;
      }
    }
  }
  return "";
}

}  // namespace

void add_sources(const sim::Scenario& scenario, core::Json& assumptions) {
  struct Section {
    std::string key, kind, name;
  };
  const topology::Node& node = scenario.cluster.node;
  const std::vector<Section> sections{{"cluster.node.gpu", "gpus", node.gpu.name},
                                      {"cluster.node", "nodes", node.name},
                                      {"fabric.switch", "switches", scenario.cluster.design.switch_model->name},
                                      {"economics", "economics", scenario.economics.name},
                                      {"facility.cooling", "cooling", scenario.facility.cooling.name},
                                      {"facility.weather", "climates", scenario.facility.weather.name},
                                      {"facility.grid.carbon", "regions", scenario.facility.grid.carbon.name}};

  for (core::Json& assumption : assumptions) {
    std::string key = assumption["key"];
    if (key == "failures.node_mtbf") key = "cluster.node.host.mtbf";
    if (key == "failures.repair") key = "cluster.node.host.repair";
    const auto section = std::ranges::find_if(sections, [&](const Section& each) { return key.starts_with(each.key); });
    const std::string note =
        section == sections.end()
            ? ""
            : catalog_note(section->kind, section->name, key.substr(std::min(key.size(), section->key.size() + 1)));
    if (!assumption.contains("source")) assumption["source"] = note.empty() ? "racktwin's default" : note;
  }
}

}  // namespace racktwin::plan
