#include "gui/data/scenarios/fields.hpp"

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/settings/catalog.hpp"
#include "gui/data/wording.hpp"
#include "sim/scenario/scenario.hpp"

namespace racktwin::gui {
namespace {

Field described(const core::Setting& setting) {
  Field field{.help = qt(setting.help), .default_text = qt(setting.default_text), .catalog_kind = setting.catalog_kind};
  if (setting.type == core::Setting::Type::flag) field.choices = QStringList{"true", "false"};
  for (const auto& choice : setting.catalog_kind.empty() ? setting.choices : core::catalog::names(setting.catalog_kind))
    field.choices.push_back(qt(choice));
  return field;
}

std::optional<Field> find_field(const core::Settings& settings, QStringList path) {
  const auto setting = std::ranges::find(settings.all(), path.takeFirst().toStdString(), &core::Setting::key);
  if (setting == settings.all().end()) return std::nullopt;
  if (setting->is_list && !path.isEmpty()) path.pop_front();
  if (path.isEmpty()) return described(*setting);
  std::optional<Field> found;
  core::Settings members;
  if (setting->with_members)
    setting->with_members(members, [&](core::Settings& inner) { found = find_field(inner, path); });
  // What a preset supplies has no default of its own.
  if (found && !setting->catalog_kind.empty()) found->default_text = "the preset's";
  return found;
}

FieldGroup group_of(const QString& title, const std::vector<std::pair<QString, QString>>& labelled) {
  FieldGroup group{title};
  for (const auto& [label, key] : labelled) {
    if (const auto field = field_at(key)) group.fields.emplace_back(label, *field);
  }
  return group;
}

}  // namespace

std::optional<Field> field_at(const QString& key) {
  sim::Scenario scenario;
  core::Settings settings;
  declare(settings, scenario);
  auto field = find_field(settings, key.split('.'));
  if (field) field->key = key;
  return field;
}

const std::vector<FieldGroup>& common_fields() {
  static const std::vector<FieldGroup> groups{group_of("Cluster", {{"Name", "name"},
                                                                   {"Nodes", "cluster.nodes"},
                                                                   {"or GPUs", "cluster.gpus"},
                                                                   {"or racks", "cluster.racks"},
                                                                   {"Node", "cluster.node"},
                                                                   {"Power cap", "cluster.power_cap"},
                                                                   {"NICs a node", "cluster.node.nics"},
                                                                   {"NIC speed", "cluster.node.nic_bandwidth"},
                                                                   {"GPU price", "cluster.node.gpu.price"},
                                                                   {"Switch price", "fabric.switch.price"}}),
                                              group_of("Fabric", {{"Technology", "fabric.technology"},
                                                                  {"Oversubscription", "fabric.oversubscription"},
                                                                  {"Routing", "fabric.routing"},
                                                                  {"Rail-optimised", "fabric.rail_optimized"}}),
                                              group_of("Facility", {{"Cooling", "facility.cooling"},
                                                                    {"Weather", "facility.weather"},
                                                                    {"Carbon", "facility.grid.carbon"},
                                                                    {"Price", "facility.grid.price"}}),
                                              group_of("Job", {{"Model", "jobs.0.model"},
                                                               {"GPUs", "jobs.0.gpus"},
                                                               {"Software", "jobs.0.software"},
                                                               {"Precision", "jobs.0.precision"},
                                                               {"Tokens", "jobs.0.tokens"},
                                                               {"Recompute", "jobs.0.recompute"},
                                                               {"Tensor", "jobs.0.parallelism.tensor"},
                                                               {"Pipeline", "jobs.0.parallelism.pipeline"},
                                                               {"Context", "jobs.0.parallelism.context"},
                                                               {"Expert", "jobs.0.parallelism.expert"},
                                                               {"Virtual stages", "jobs.0.parallelism.virtual_stages"},
                                                               {"ZeRO stage", "jobs.0.parallelism.zero"},
                                                               {"Global batch", "jobs.0.batch.global"},
                                                               {"Micro-batch", "jobs.0.batch.micro"},
                                                               {"Sequence length", "jobs.0.batch.sequence_length"},
                                                               {"Checkpoint every", "jobs.0.checkpoint.every"},
                                                               {"Requests", "jobs.0.requests.rate"},
                                                               {"For", "jobs.0.requests.duration"},
                                                               {"Prompt tokens", "jobs.0.requests.input_tokens"},
                                                               {"Answer tokens", "jobs.0.requests.output_tokens"}}),
                                              group_of("Operations", {{"Policy", "scheduler.policy"},
                                                                      {"Job log", "scheduler.job_log"},
                                                                      {"Node MTBF", "failures.node_mtbf"},
                                                                      {"Repair", "failures.repair"}})};
  return groups;
}

}  // namespace racktwin::gui
