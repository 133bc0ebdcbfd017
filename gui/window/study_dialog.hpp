#pragma once

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLayout>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QWidget>
#include <utility>
#include <vector>

#include "gui/data/designs/studies.hpp"

namespace racktwin::gui {

/// Beside the design if that can be written to, for a `sweep` or a `plan`.
[[nodiscard]] QString unused_folder(const Design& design, const QString& kind);

/// Asks what to vary, or what a plan must meet, and starts it from a design.
class StudyDialog : public QDialog {
 public:
  StudyDialog(Studies& studies, Design design, bool is_plan, QWidget* parent);

  void accept() override;

 private:
  QLayout* make_axes(const core::Node* block);
  QLayout* make_limits();
  void follow_form();
  QWidget* make_goals(const core::Node* block);
  QLayout* make_folder_row();
  [[nodiscard]] StudyRequest request() const;
  void show_command();

  Studies& studies_;
  Design design_;
  bool is_plan_;
  bool has_block_ = false;
  std::vector<std::pair<QComboBox*, QLineEdit*>> axes_;
  std::vector<QLineEdit*> limits_;
  QPlainTextEdit* goals_ = nullptr;
  QLineEdit* folder_ = new QLineEdit;
  QLabel* note_;
};

}  // namespace racktwin::gui
