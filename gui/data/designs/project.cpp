#include "gui/data/designs/project.hpp"

#include <QDir>
#include <QFileInfo>
#include <algorithm>
#include <array>
#include <functional>
#include <nlohmann/json.hpp>

#include "core/error.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {
namespace {

constexpr int project_version = 1;

core::Json entry_of(const Design& design, const QDir& folder, Project::Changes changes) {
  const auto relative = [&](const QString& path) { return folder.relativeFilePath(path).toStdString(); };
  const bool keeps_changes = design.is_modified() && changes == Project::Changes::kept;

  core::Json entry{{"compared", design.is_compared}};
  if (!design.path.isEmpty()) {
    entry["file"] = relative(design.path);
  } else if (design.is_stored_result() && !keeps_changes) {
    entry["result"] = relative(QFileInfo(design.origin).absolutePath());
  } else if (!design.origin.isEmpty()) {
    entry["origin"] = relative(design.origin);
  }

  if (keeps_changes || (!entry.contains("file") && !entry.contains("result")))
    entry["text"] = (keeps_changes ? design.text : design.saved_text).toStdString();
  return entry;
}

bool is_whole_entry(const core::Json& entry) {
  const auto is_text_if_given = [&](const char* key) { return !entry.contains(key) || entry[key].is_string(); };
  return entry.is_object() && entry.contains("compared") && entry["compared"].is_boolean() &&
         (entry.contains("file") || entry.contains("result") || entry.contains("text")) &&
         std::ranges::all_of(std::array{"file", "result", "origin", "text"}, is_text_if_given);
}

/// Changes to a file that is gone live on as a design without one.
int open_entry(const core::Json& entry, const QDir& folder, Workspace& workspace) {
  const auto path_at = [&](const char* key) {
    return entry.contains(key) ? QDir::cleanPath(folder.absoluteFilePath(qt(entry[key]))) : QString();
  };
  if (entry.contains("result")) return workspace.open_result(path_at("result"));

  const QString file = path_at("file");
  if (entry.contains("text") && !QFileInfo::exists(file))
    return workspace.add_text(qt(entry["text"]), file.isEmpty() ? path_at("origin") : file);

  const int design = workspace.open_scenario(file);
  if (entry.contains("text")) workspace.set_text(design, qt(entry["text"]));
  return design;
}

}  // namespace

Project Project::of(const Workspace& workspace, const Studies& studies, const QString& folder, Changes changes) {
  core::Json content{{"project_version", project_version},
                     {"designs", core::Json::array()},
                     {"baseline", 0},
                     {"studies", core::Json::array()}};
  for (const Design& design : workspace.designs()) {
    if (design.id == workspace.baseline()) content["baseline"] = content["designs"].size();
    content["designs"].push_back(entry_of(design, folder, changes));
  }
  for (const QString& file : studies.lasting_files())
    content["studies"].push_back(QDir(folder).relativeFilePath(file).toStdString());
  return {content, folder};
}

Project Project::parse(const std::string& text, const QString& file) {
  core::Json content = core::parse_json(text, file.toStdString());
  if (content.is_object() && content["project_version"].is_number() && content["project_version"] > project_version)
    throw core::InputError({file.toStdString()}, "is a project of a later racktwin; open it with that one");

  const bool is_whole =
      content.is_object() && content["project_version"] == project_version && content["baseline"].is_number_integer() &&
      content["designs"].is_array() && content["studies"].is_array() &&
      std::all_of(content["designs"].begin(), content["designs"].end(), is_whole_entry) &&
      std::all_of(content["studies"].begin(), content["studies"].end(), std::mem_fn(&core::Json::is_string));
  if (!is_whole)
    throw core::InputError({file.toStdString()},
                           "is not a project as racktwin-gui saves it; open its scenarios, and save it again");
  return {content, QFileInfo(file).absolutePath()};
}

bool Project::is_empty() const { return content["designs"].empty() && content["studies"].empty(); }

void Project::open(Workspace& workspace, Studies& studies) const {
  for (int place = 0; const core::Json& entry : content["designs"]) {
    workspace.attempt([&] {
      const int design = open_entry(entry, folder, workspace);
      workspace.set_compared(design, entry["compared"]);
      if (content["baseline"] == place && entry["compared"] == true) workspace.set_baseline(design);
    });
    ++place;
  }
  for (const core::Json& file : content["studies"])
    studies.open_sweep(QDir::cleanPath(QDir(folder).absoluteFilePath(qt(file))));
}

}  // namespace racktwin::gui
