#pragma once

#include <QString>
#include <string>

#include "core/settings/document.hpp"

namespace racktwin::gui {

/// The node at exactly this dotted path, or null.
[[nodiscard]] const core::Node* node_at(const core::Node& root, const std::string& path);

/// `node` as YAML on one line.
[[nodiscard]] std::string flow_text(const core::Node& node);

/// `text` with the dotted `path` set to `value`, and every other byte as it was. An empty value removes the key.
/// Text that is not YAML is an InputError; a place that cannot be changed alone, such as an alias, is a ValueError.
[[nodiscard]] std::string set_in_yaml(const std::string& text, const std::string& path, const std::string& value);

/// `text` with one more item in the top-level list `key`, or one fewer. The other items keep their bytes.
[[nodiscard]] std::string with_item(const std::string& text, const std::string& key, const core::Node& item);
[[nodiscard]] std::string without_item(const std::string& text, const std::string& key, int index);

/// As `set_in_yaml`, for a name or a path, which stays text even if it opens with a bracket.
[[nodiscard]] QString with_text_at(const QString& text, const std::string& path, const QString& value);

}  // namespace racktwin::gui
