#pragma once

#include <QComboBox>
#include <QDialog>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <functional>

namespace racktwin::gui {

/// A few questions. If `start` throws, the dialog says why and keeps what was typed.
class FormDialog : public QDialog {
 public:
  FormDialog(const QString& title, const QString& button, QWidget* parent);

  void add_heading(const QString& text);
  /// Each field's name is its label.
  QLineEdit* add_line(const QString& label, const QString& text, const QString& hint = "");
  QComboBox* add_choice(const QString& label, const QStringList& choices, const QString& chosen = "");
  void add_row(const QString& label, QWidget* field) { form_->addRow(label, field); }
  void say(const QString& text, bool is_fault = false);
  void accept() override;

  std::function<void()> start;

 private:
  QFormLayout* form_ = new QFormLayout;
  QLabel* note_;
};

/// The entries of one kind in the catalog.
[[nodiscard]] QStringList catalog_names(const std::string& kind);

}  // namespace racktwin::gui
