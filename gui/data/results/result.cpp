#include "gui/data/results/result.hpp"

#include <QDir>
#include <QDirIterator>
#include <QFileInfo>
#include <nlohmann/json.hpp>
#include <string>

#include "core/files/file.hpp"
#include "core/outputs/output_folder.hpp"
#include "core/text.hpp"
#include "gui/data/scenarios/yaml_edit.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {

bool Result::has(const char* name) const { return QFileInfo::exists(qt(file(name))); }

double Result::figure(const std::string& key) const { return plan::figure_at(design.summary, key).value_or(absent); }

const core::Json& Result::at(const std::string& key) const {
  static const core::Json nothing;
  const core::Json::json_pointer pointer("/" + core::replace_all(key, ".", "/"));
  return design.summary.contains(pointer) ? design.summary.at(pointer) : nothing;
}

QString Result::text(const std::string& key) const { return at(key).is_string() ? qt(at(key)) : QString(); }

std::optional<std::string> Result::keys_of_job(const QString& name) const {
  const core::Json wanted = name.toStdString();
  const core::Json& jobs = at("jobs");
  for (std::size_t job = 0; job < jobs.size(); ++job) {
    if (jobs[job].contains("name") && jobs[job]["name"] == wanted) return "jobs." + std::to_string(job) + ".";
  }
  return std::nullopt;
}

std::pair<double, double> Result::span_of_job(const QString& name) const {
  const auto keys = keys_of_job(name);
  if (!keys) return {absent, absent};
  const double start = figure(*keys + "start_s");
  return {start, start + figure(*keys + "duration_s")};
}

std::vector<Pool> Result::pools() const {
  if (at("pools").empty()) return {{.scenario = &design.scenario}};
  const std::size_t stored = has("pools") ? at("pools").size() : 1;
  std::vector<Pool> all;
  for (std::size_t pool = 0; pool < stored; ++pool) {
    const std::string number = std::to_string(pool);
    const std::string keys = "pools." + number + ".";
    // The scenario's own cluster is the first pool, and its list holds the others.
    const core::Node* section =
        pool == 0 ? &design.scenario : node_at(design.scenario, "pools." + std::to_string(pool - 1));
    if (section == nullptr)
      throw core::InputError({file("scenario.yaml")}, "has fewer pools than summary.json; run the scenario again");
    const QString name = text(keys + "name");
    all.push_back(
        {name.isEmpty() ? "pool " + qt(number) : name, keys, pool == 0 ? "" : "pools/" + number + "/", section});
  }
  return all;
}

QStringList Result::warnings() const {
  QStringList said;
  for (const core::Json& warning : at("warnings")) {
    if (warning.is_string()) said.push_back(qt(warning));
  }
  return said;
}

Result read_result(const QString& folder) {
  Result result{folder, plan::read_design(folder.toStdString())};
  result.scenario_text = qt(core::read_text(result.file("scenario.yaml")));
  return result;
}

void store_result(const Result& result, const QString& target) {
  core::Files files;
  core::Inputs inputs;
  for (QDirIterator each(result.folder, QDir::Files, QDirIterator::Subdirectories); each.hasNext();) {
    const QString path = each.next();
    inputs.add(path.toStdString());
    files.emplace_back(QDir(result.folder).relativeFilePath(path).toStdString(),
                       core::read_bytes(path.toStdString(), 2 * gibibyte));
  }

  core::check_replaceable(target.toStdString(), core::FolderKind::run, inputs);
  core::write_folder(target.toStdString(), core::FolderKind::run, files);
}

}  // namespace racktwin::gui
