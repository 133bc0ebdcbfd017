#pragma once

#include <QDialog>
#include <QLabel>
#include <QMessageBox>
#include <QPlainTextEdit>
#include <QString>
#include <QTest>
#include <QWidget>
#include <functional>
#include <string>
#include <vector>

#include "gui/data/wording.hpp"
#include "offscreen.hpp"
#include "testing.hpp"

namespace racktwin::gui {

using testing::Folder;
using testing::near;

/// Two nodes of one ideal GPU at PUE 1, which a job holds for ten hours.
inline const std::string ten_hours = R"(# Keep this comment.
name: small
cluster:
  nodes: 2        # and this one
  node: ideal
fabric: {technology: ideal}
facility: {cooling: {pue: 1}}
jobs:
  - {name: work, duration: 10 h}
)";

/// A small model on two stages, under a fabric of two tiers.
inline const std::string two_stages = R"(name: train
cluster: {nodes: 8, node: dgx-h100}
fabric: {switch: {preset: qm9700, radix: 8}, rail_optimized: false}
jobs:
  - {name: pretrain, model: gpt3-1.3b, parallelism: {pipeline: 2}, batch: {global: 128, sequence_length: 2048}, tokens: 100B}
)";

/// Uses the window as a person would, and reads what it shows.
class Driver : public Offscreen {
 public:
  using Offscreen::Offscreen;

  [[nodiscard]] QString write(const std::string& name, const std::string& content) const {
    return qt(folder.write(name, content));
  }
  [[nodiscard]] std::string read(const std::string& name) const;
  /// Runs the command-line program on `yaml`, and returns the result folder.
  [[nodiscard]] QString result_of(const std::string& name, const std::string& yaml,
                                  const std::string& options = "") const;

  /// Triggers a menu action, and gives each dialog that it opens to the next of `answers`.
  void act(const QString& action, const std::vector<std::function<void(QDialog&)>>& answers = {});
  [[nodiscard]] static std::function<void(QDialog&)> choosing(const QString& path);
  [[nodiscard]] static std::function<void(QDialog&)> pressing(QMessageBox::StandardButton button);
  /// Types into the form's field for `key`, and presses Enter.
  void type(const QString& key, const QString& value);
  void choose(const QString& combo, const QString& choice);

  /// Every text that the widget paints, each between bars.
  [[nodiscard]] static std::string drawn(QWidget& widget);
  [[nodiscard]] std::string drawn() const { return drawn(window->view()); }
  [[nodiscard]] std::string label(const QString& name) const { return the<QLabel>(name).text().toStdString(); }
  [[nodiscard]] std::string notices() const;
  /// The first row that starts with `first`, as "text detail|text detail|".
  [[nodiscard]] std::string row(const QString& table, const QString& first) const;
  [[nodiscard]] std::string yaml() const { return the<QPlainTextEdit>("yaml").toPlainText().toStdString(); }

  Folder folder;
};

}  // namespace racktwin::gui
