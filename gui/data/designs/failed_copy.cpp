#include "gui/data/designs/failed_copy.hpp"

#include <fmt/core.h>

#include <cmath>

#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {

FailedPart dead_switch(const QString& name) {
  core::Node entry = core::parse_value("{capacity: 0}", {});
  entry.put("switch", core::Node::scalar(name.toStdString()));
  return {name, "", "fabric.faults", entry};
}

FailedPart dead_cable(const QString& one_end, const QString& other_end) {
  core::Node ends{.kind = core::Node::Kind::list};
  ends.children = {core::Node::scalar(one_end.toStdString()), core::Node::scalar(other_end.toStdString())};
  core::Node entry = core::parse_value("{cables: 1}", {});
  entry.put("link", ends);
  return {"a cable from " + one_end + " to " + other_end, "", "fabric.faults", entry};
}

FailedPart outage_of(const QString& name, const Shown& design, double from_s) {
  const double length_s = std::ceil(design.result->figure("duration_s") / 10);
  core::Node entry = core::parse_value(fmt::format("{{at: {:.0f} s, duration: {:.0f} s}}", from_s, length_s), {});
  entry.put("part", core::Node::scalar(name.toStdString()));
  return {name, " for " + spoken_time(length_s) + " from " + spoken_time(from_s), "facility.outages", entry};
}

void add_failed_copy(Workspace& workspace, const Shown& design, int pool, const FailedPart& part) {
  const Design original = *workspace.find(design.id);
  const std::string key = (pool > 0 ? fmt::format("pools.{}.", pool - 1) : "") + part.list;

  // The result has also those that a file which the design extends lists.
  const core::Node* earlier = node_at(design.result->design.scenario, key);
  core::Node faults = earlier != nullptr ? *earlier : core::Node{};
  faults.kind = core::Node::Kind::list;
  faults.children.push_back(part.entry);

  const QString text = qt(set_in_yaml(original.text.toStdString(), key, flow_text(faults)));
  workspace.add_text(with_text_at(text, "name", original.name + " without " + part.name), original.origin);
}

}  // namespace racktwin::gui
