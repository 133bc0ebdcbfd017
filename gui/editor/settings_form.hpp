#pragma once

#include <QComboBox>
#include <QGridLayout>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QScrollArea>
#include <QString>
#include <QWidget>
#include <deque>
#include <map>

#include "gui/data/designs/design.hpp"
#include "gui/data/scenarios/fields.hpp"
#include "gui/data/signal.hpp"

namespace racktwin::gui {

/// The common settings as fields, made from their declarations. An empty field means the default.
class SettingsForm : public QScrollArea {
 public:
  SettingsForm();

  void show_design(const Design& design);
  /// A field that is being typed in counts as it stands.
  void commit_typing();

  /// Turns to a list's last item.
  void show_last_of(const QString& list);

  Signal<const QString&, const QString&> edited;  // A key, and its new value.
  Signal<const QString&, int> asked_to_remove;    // An item of a list.

 private:
  struct Entry {
    Field field;
    QLabel* label = nullptr;
    QWidget* widget = nullptr;
    QLineEdit* line = nullptr;
    QString shown;
    bool names_preset = false;  // The value is a map, and the field stands for its `preset`.
  };

  /// What chooses the item of a list that its fields are of.
  struct ItemSection {
    QComboBox* items = nullptr;
    QPushButton* remove = nullptr;
  };

  void add_group(const FieldGroup& group, QGridLayout& grid);
  QWidget* add_item_controls(const QString& list);
  Entry& add_entry(const QString& label, const Field& field);
  [[nodiscard]] bool suits(const Entry& entry, const core::Node& whole) const;
  void browse(const Entry& entry);
  void list_items(const core::Node& whole);
  [[nodiscard]] QString key_of(const Entry& entry) const;
  void commit(Entry& entry);
  void fill();
  void fill(Entry& entry, const core::Node& own, const core::Node& whole) const;

  std::deque<Entry> entries_;
  std::map<QString, ItemSection> lists_;
  Design design_;
};

}  // namespace racktwin::gui
