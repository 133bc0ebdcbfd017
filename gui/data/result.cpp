#include "gui/data/result.hpp"

#include <QDir>
#include <QFileInfo>
#include <nlohmann/json.hpp>
#include <string>

#include "core/file.hpp"
#include "core/text.hpp"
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
  for (const QString& name : QDir(result.folder).entryList(QDir::Files))
    files.emplace_back(name.toStdString(), core::read_bytes(result.file(name.toUtf8().constData()), 2 * gibibyte));
  core::write_folder(target.toStdString(), files);
}

}  // namespace racktwin::gui
