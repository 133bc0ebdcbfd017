#include "cli/load.hpp"

namespace racktwin::cli {

core::Node load_document(const ScenarioOptions& options) {
  core::Node document = sim::load_scenario_document(options.path, options.overrides);
  if (!options.fidelity.empty()) document.put("fidelity", core::Node::scalar(options.fidelity, {"--fidelity"}));
  if (!options.seed.empty()) document.put("seed", core::Node::scalar(options.seed, {"--seed"}));
  return document;
}

sim::Scenario load(const ScenarioOptions& options) { return sim::resolve_scenario(load_document(options)); }

sim::Scenario load_hardware(const ScenarioOptions& options) {
  core::Node document = load_document(options);
  document.erase("jobs");
  return sim::resolve_scenario(std::move(document));
}

}  // namespace racktwin::cli
