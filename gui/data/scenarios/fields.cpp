#include "gui/data/scenarios/fields.hpp"

#include <QRegularExpression>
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
  static const QStringList of_files{"fabric.import",        "cluster.calibration", "facility.weather",
                                    "facility.grid.carbon", "facility.grid.price", "jobs.0.model",
                                    "scheduler.job_log"};
  const QString first = labelled.front().second;
  FieldGroup group{title, first.section('.', 1, 1) == "0" ? first.section('.', 0, 0) : ""};
  for (const auto& [label, key] : labelled) {
    auto field = field_at(key);
    if (!field) continue;
    field->takes_file = of_files.contains(key);
    group.fields.emplace_back(label, *field);
  }
  return group;
}

/// Each kind of work has whole rows of the form.
FieldGroup job_group() {
  FieldGroup group = group_of("Job", {{"Name", "jobs.0.name"},
                                      {"Model", "jobs.0.model"},
                                      {"GPUs", "jobs.0.gpus"},
                                      {"Pool", "jobs.0.pool"},
                                      {"Submit", "jobs.0.submit"},
                                      {"Software", "jobs.0.software"},
                                      {"Precision", "jobs.0.precision"},
                                      {"Tensor", "jobs.0.parallelism.tensor"},
                                      {"Pipeline", "jobs.0.parallelism.pipeline"},
                                      {"Expert", "jobs.0.parallelism.expert"}});
  const auto add = [&](Field::Work work, const std::vector<std::pair<QString, QString>>& labelled) {
    for (auto [label, field] : group_of("", labelled).fields) {
      field.work = work;
      group.fields.emplace_back(label, field);
    }
  };
  add(Field::Work::training, {{"Tokens", "jobs.0.tokens"},
                              {"Sequence length", "jobs.0.batch.sequence_length"},
                              {"Global batch", "jobs.0.batch.global"},
                              {"Micro-batch", "jobs.0.batch.micro"},
                              {"Context", "jobs.0.parallelism.context"},
                              {"Virtual stages", "jobs.0.parallelism.virtual_stages"},
                              {"ZeRO stage", "jobs.0.parallelism.zero"},
                              {"Recompute", "jobs.0.recompute"},
                              {"Optimizer", "jobs.0.optimizer"},
                              {"Checkpoint every", "jobs.0.checkpoint.every"}});
  add(Field::Work::serving, {{"Requests", "jobs.0.requests.rate"},
                             {"For", "jobs.0.requests.duration"},
                             {"Prompt tokens", "jobs.0.requests.input_tokens"},
                             {"Answer tokens", "jobs.0.requests.output_tokens"}});
  return group;
}

}  // namespace

std::optional<Field> field_at(const QString& key) {
  sim::Scenario scenario;
  core::Settings settings;
  declare(settings, scenario);
  // A pool's sections are declared at the top level.
  const QRegularExpression of_a_pool(R"(^pools\.\d+\.(?=\w+\.))");
  auto field = find_field(settings, QString(key).remove(of_a_pool).split('.'));
  if (field) field->key = key;
  return field;
}

const std::vector<FieldGroup>& common_fields() {
  static const std::vector<FieldGroup> groups{
      // The form shows them in this order.
      group_of("Cluster", {{"Name", "name"},
                           {"Nodes", "cluster.nodes"},
                           {"or GPUs", "cluster.gpus"},
                           {"or racks", "cluster.racks"},
                           {"Node", "cluster.node"},
                           {"Power cap", "cluster.power_cap"},
                           {"NICs a node", "cluster.node.nics"},
                           {"NIC speed", "cluster.node.nic_bandwidth"},
                           {"GPU price", "cluster.node.gpu.price"},
                           {"Switch price", "fabric.switch.price"},
                           {"Profile", "cluster.calibration"}}),
      group_of("Fabric", {{"Technology", "fabric.technology"},
                          {"Oversubscription", "fabric.oversubscription"},
                          {"Routing", "fabric.routing"},
                          {"Rail-optimised", "fabric.rail_optimized"},
                          {"Import", "fabric.import"}}),
      group_of("Facility", {{"Cooling", "facility.cooling"},
                            {"Weather", "facility.weather"},
                            {"Carbon", "facility.grid.carbon"},
                            {"Price", "facility.grid.price"}}),
      job_group(),
      group_of("Pool", {{"Name", "pools.0.name"},
                        {"Node", "pools.0.cluster.node"},
                        {"Nodes", "pools.0.cluster.nodes"},
                        {"or GPUs", "pools.0.cluster.gpus"},
                        {"or racks", "pools.0.cluster.racks"},
                        {"Power cap", "pools.0.cluster.power_cap"},
                        {"Technology", "pools.0.fabric.technology"},
                        {"Oversubscription", "pools.0.fabric.oversubscription"}}),
      group_of("Storage", {{"Kind", "storage.0"},
                           {"Name", "storage.0.name"},
                           {"Units", "storage.0.units"},
                           {"Capacity of one", "storage.0.capacity"},
                           {"Reads of one", "storage.0.read"},
                           {"Writes of one", "storage.0.write"},
                           {"Price of one", "storage.0.price"}}),
      group_of("Operations", {{"Policy", "scheduler.policy"},
                              {"Job log", "scheduler.job_log"},
                              {"Node MTBF", "failures.node_mtbf"},
                              {"Repair", "failures.repair"}})};
  return groups;
}

}  // namespace racktwin::gui
