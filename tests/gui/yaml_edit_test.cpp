#include "gui/data/scenarios/yaml_edit.hpp"

#include <string>

#include "driver.hpp"
#include "gui/data/designs/command_line.hpp"
#include "gui/data/scenarios/fields.hpp"
#include "gui/data/scenarios/origin.hpp"

namespace racktwin::gui {
namespace {

TEST_CASE("gui: a changed key leaves every other byte of the YAML as it was") {
  const auto changed = [](const std::string& key, const std::string& value, const std::string& from,
                          const std::string& to) {
    REQUIRE(core::contains(ten_hours, from));
    CHECK(set_in_yaml(ten_hours, key, value) == core::replace_all(ten_hours, from, to));
  };
  changed("cluster.nodes", "64", "nodes: 2 ", "nodes: 64 ");
  changed("cluster.power_cap", "500 W", "  node: ideal\n", "  node: ideal\n  power_cap: 500 W\n");
  changed("cluster.node.nics", "4", "node: ideal", "node: {preset: ideal, nics: 4}");
  changed("fabric.routing", "ecmp", "ideal}", "ideal, routing: ecmp}");
  changed("facility.cooling", "hybrid", "{pue: 1}", "hybrid");
  changed("facility.grid.carbon", "400 g/kWh", "{pue: 1}}", "{pue: 1}, grid: {carbon: 400 g/kWh}}");
  changed("jobs.0.duration", "", ", duration: 10 h", "");
  changed("jobs.0.name", "", "name: work, ", "");
  changed("cluster.node", "", "  node: ideal\n", "");
  changed("cluster.nodes", "", "nodes: 2        #", "#");
  changed("name", "a: b # c", "name: small", "name: \"a: b # c\"");
  CHECK(set_in_yaml(ten_hours, "seed", "") == ten_hours);
  CHECK(set_in_yaml("name: 'é''s' # é\nb: {c: é, d: 1}", "b.d", "2") == "name: 'é''s' # é\nb: {c: é, d: 2}");
  CHECK(set_in_yaml("# Only a comment", "cluster.nodes", "2") == "# Only a comment\ncluster: {nodes: 2}\n");
  CHECK(set_in_yaml("a:   # empty\nb: 1\n", "a.c", "2") == "a: {c: 2}   # empty\nb: 1\n");
  CHECK(set_in_yaml("{\n  \"a\": {\"b\": 1}\n}\n", "a.b", "2") == "{\n  \"a\": {\"b\": 2}\n}\n");
}

TEST_CASE("gui: an item comes into a list or leaves it, and the others keep their comments") {
  const core::Node item = core::parse_value("{name: c}", {});
  const std::string block = "jobs:\n  - name: a   # first\n    gpus: 8\n  # about b\n  - {name: b} # second\nseed: 1\n";
  CHECK(with_item(block, "jobs", item) == core::replace_all(block, "seed", "  - {name: c}\nseed"));
  CHECK(without_item(block, "jobs", 0) == "jobs:\n  # about b\n  - {name: b} # second\nseed: 1\n");
  CHECK(without_item(block, "jobs", 1) == "jobs:\n  - name: a   # first\n    gpus: 8\n  # about b\nseed: 1\n");

  CHECK(with_item("jobs: [{name: a}] # all\n", "jobs", item) == "jobs: [{name: a}, {name: c}] # all\n");
  CHECK(with_item("jobs: []\n", "jobs", item) == "jobs: [{name: c}]\n");
  CHECK(with_item("jobs: {name: a}\n", "jobs", item) == "jobs: [{name: a}, {name: c}]\n");
  CHECK(with_item("seed: 1\n", "jobs", item) == "seed: 1\njobs: [{name: c}]\n");
  CHECK(without_item("jobs: [a, b, c]\n", "jobs", 0) == "jobs: [b, c]\n");
  CHECK(without_item("jobs: [a, b, c]\n", "jobs", 2) == "jobs: [a, b]\n");
  CHECK(without_item("seed: 1\njobs:\n  - a\n", "jobs", 0) == "seed: 1\n");
}

TEST_CASE("gui: a key that cannot be changed alone is refused, and not mangled") {
  const auto refused = [](const std::string& text, const std::string& key) {
    return testing::complaint([&] { std::ignore = set_in_yaml(text, key, "2"); });
  };
  CHECK_SAYS(refused("a: &x {n: 1}\nb: *x\n", "b.n"), "anchor");
  CHECK_SAYS(refused("a: |\n  one\n  two\n", "a"), "several lines");
  CHECK_SAYS(refused("extends: base.yaml\n", "jobs.0.gpus"), "copy the list");
}

TEST_CASE("gui: any run of form edits keeps the comments, and equals the same changes as --set") {
  const std::string example = testing::example();
  for (int seed = 0; seed < 20; ++seed) {
    testing::Dice dice(seed);
    std::string text = example;
    for (int edit = 0; edit < 12; ++edit) {
      const auto& fields = common_fields()[dice.between(0, 3)].fields;
      const std::string key = fields[dice.between(0, static_cast<int>(fields.size()) - 1)].second.key.toStdString();
      const std::string value = dice.among<std::string>({"8", "400 Gb/s", "2:1", "a, b", "it's #1", ""});
      INFO(text << key << "=" << value);
      text = set_in_yaml(text, key, value);
      const core::Node edited = core::parse_document(text, "");
      CHECK((node_at(edited, key) != nullptr ? node_at(edited, key)->text : "") == value);
    }
    for (const auto& line : core::split(example, '\n')) {
      if (core::contains(line, "# ")) CHECK_SAYS(text, line.substr(line.find("# ")));
    }
    core::Node assigned = core::parse_document(example, "");
    const core::Node edited = core::parse_document(text, "");
    for (const auto& assignment : overrides_between(assigned, edited)) core::assign(assigned, assignment);
    for (const FieldGroup& group : common_fields()) {
      for (const auto& [label, field] : group.fields) {
        const auto text_at = [key = field.key.toStdString()](const core::Node& root) {
          return node_at(root, key) != nullptr ? node_at(root, key)->text : "";
        };
        CHECK(text_at(assigned) == text_at(edited));
      }
    }
  }
}

TEST_CASE("gui: an input's origin is the catalog's source, unless the scenario sets it") {
  const core::Node resolved = testing::scenario_of("cluster: {node: {preset: dgx-h100, nics: 4}}").resolved;
  CHECK_SAYS(origin_of(resolved, "cluster.node.gpu.power.idle").toStdString(), "estimate");
  CHECK_SAYS(origin_of(resolved, "cluster.node.gpu.memory_bandwidth").toStdString(), "ml-engineering");
  CHECK_SAYS(origin_of(resolved, "cluster.node.nics").toStdString(),
             "Set by the scenario or its calibration; the catalog's dgx-h100 has 8");
  CHECK_SAYS(origin_of(resolved, "cluster.power_cap").toStdString(), "default");
}

}  // namespace
}  // namespace racktwin::gui
