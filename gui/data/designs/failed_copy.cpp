#include "gui/data/designs/failed_copy.hpp"

#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {

void add_failed_copy(Workspace& workspace, const Shown& design, const QString& part, const std::string& key,
                     const core::Node& fault) {
  const Design original = *workspace.find(design.id);
  const core::Node* earlier = node_at(design.result->design.scenario, key);
  core::Node faults = earlier != nullptr ? *earlier : core::Node{};
  faults.kind = core::Node::Kind::list;
  faults.children.push_back(fault);

  const QString text = qt(set_in_yaml(original.text.toStdString(), key, flow_text(faults)));
  workspace.add_text(with_text_at(text, "name", original.name + " without " + part), original.origin);
}

}  // namespace racktwin::gui
