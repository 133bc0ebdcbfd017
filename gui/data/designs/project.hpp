#pragma once

#include <QString>
#include <nlohmann/json.hpp>
#include <string>

#include "core/json.hpp"
#include "gui/data/designs/studies.hpp"

namespace racktwin::gui {

inline constexpr const char* project_suffix = "racktwin";

/// What is open together: files and folders by their paths from `folder`, and text that is in no file as it stands.
struct Project {
  core::Json content;
  QString folder;

  enum class Changes { kept, left_out };
  [[nodiscard]] static Project of(const Workspace& workspace, const Studies& studies, const QString& folder,
                                  Changes changes);

  /// One that is damaged, or of a later version, is an InputError.
  [[nodiscard]] static Project parse(const std::string& text, const QString& file);

  [[nodiscard]] bool is_empty() const;

  /// Beside what is open. A file that is gone becomes a notice, and the rest still opens.
  void open(Workspace& workspace, Studies& studies) const;
};

}  // namespace racktwin::gui
