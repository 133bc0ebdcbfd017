#include "gui/data/design.hpp"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <QTemporaryFile>
#include <algorithm>
#include <memory>
#include <string>
#include <vector>

#include "core/catalog.hpp"
#include "gui/data/wording.hpp"
#include "gui/data/yaml_edit.hpp"

namespace racktwin::gui {

int Design::errors() const { return static_cast<int>(std::ranges::count(problems, true, &Problem::is_error)); }

QString written_name(const QString& text) {
  try {
    return qt(core::parse_document(text.toStdString(), "").text_of("name"));
  } catch (const core::InputError&) {
    return {};
  }
}

Draft draft_of(const Design& design) {
  if (!design.path.isEmpty() && !design.is_modified()) return {design.path, {design.path}};
  const QString pattern = "/.racktwin-draft-XXXXXX.yaml";
  const QString folder = QFileInfo(design.origin).absolutePath();
  // A resolved scenario has only absolute paths, and neither its folder nor the installation's is ours to write in.
  const bool needs_folder = !design.origin.isEmpty() && !QFileInfo::exists(folder + "/summary.json") &&
                            folder != qt(core::catalog::data_folder());
  const auto file = std::make_shared<QTemporaryFile>(
      (needs_folder && QFileInfo(folder).isWritable() ? folder : QDir::tempPath()) + pattern);
  if (!file->open() || file->write(design.text.toUtf8()) < 0 || !file->flush())
    throw std::runtime_error("cannot write a temporary copy of the scenario: " + file->errorString().toStdString());
  Draft draft{file->fileName(), {file->fileName()}, file};
  if (written_name(design.text).isEmpty())
    draft.arguments << "--set"
                    << "name=" + qt(flow_text(core::Node::scalar(design.name.toStdString())));
  return draft;
}

std::vector<Problem> parse_problems(const QString& errors, const QString& draft) {
  const QRegularExpression parts("^(warning: )?(?:racktwin: )?(?:" + QRegularExpression::escape(draft) +
                                 R"((?::(\d+))?(?::(\d+))?: )?(.*)$)");
  std::vector<Problem> problems;
  for (const QString& line : errors.split('\n', Qt::SkipEmptyParts)) {
    const auto match = parts.match(line);
    problems.push_back(
        {match.captured(2).toInt(), match.captured(3).toInt(), match.captured(4), match.captured(1).isEmpty()});
  }
  return problems;
}

QString shell_line(const QStringList& arguments) {
  static const QRegularExpression special(R"([^A-Za-z0-9_./=:,+@%-]|^$)");
  QStringList words;
  for (QString word : arguments)
    words.push_back(word.contains(special) ? "'" + word.replace("'", "'\\''") + "'" : word);
  return words.join(' ');
}

QString command_for(const Design& design, const QString& command, const QStringList& options) {
  if (design.origin.isEmpty()) throw core::ValueError("this design has no file yet; save it first");
  const QFileInfo origin(design.origin);
  const std::string file = design.origin.toStdString();
  const auto overrides =
      overrides_between(core::resolve_extends(core::load_document(file)),
                        core::resolve_extends(core::parse_document(design.text.toStdString(), file)));
  QStringList arguments{"racktwin", command, "./" + origin.fileName()};
  for (const auto& assignment : overrides) arguments << "--set" << qt(assignment);
  // A path in --set is relative to the working directory.
  return shell_line({"cd", origin.absolutePath()}) + " && " + shell_line(arguments + options);
}

}  // namespace racktwin::gui
