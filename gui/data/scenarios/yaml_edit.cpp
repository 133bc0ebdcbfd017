#include "gui/data/scenarios/yaml_edit.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "core/json.hpp"
#include "core/text.hpp"
#include "gui/data/wording.hpp"

namespace racktwin::gui {
namespace {

using core::Node;
using Kind = Node::Kind;
using Keys = std::vector<std::string>;

std::string scalar_text(const std::string& text) {
  const bool is_plain = !text.empty() && text == core::trim(text) && core::lower(text) != "null" && text != "-" &&
                        text.find_first_of(",[]{}#\"'\n\t\\") == std::string::npos && !core::contains(text, ": ") &&
                        !text.ends_with(':') && !text.starts_with("- ") &&
                        !core::contains("&*!|>%@`?~:", text.substr(0, 1));
  return is_plain ? text : std::string(core::trim(core::to_text(core::Json(text), -1)));
}

/// Finds where nodes stand in the text that they were parsed from.
class YamlText {
 public:
  explicit YamlText(std::string text) : text_(std::move(text)) {
    for (std::size_t at = 0; at < text_.size(); ++at) {
      if (text_[at] == '\n') lines_.push_back(at + 1);
    }
  }

  /// Gives `node` the value `value`. `in_flow` says that it stands inside brackets.
  [[nodiscard]] std::string replaced(const Node& node, bool in_flow, const std::string& value) const {
    const bool stands_alone = node.kind == Kind::scalar || is_flow(node) || node.key.empty();
    const std::size_t from = stands_alone ? offset(node.where) : after_key(node);
    return spliced(from, end_of(node, in_flow), (stands_alone ? "" : " ") + value);
  }

  /// Also of a list.
  [[nodiscard]] std::string with_entry(const Node& map, const std::string& entry) const {
    if (is_flow(map)) {
      const std::size_t at = map.children.empty() ? offset(map.where) + 1 : end_of(map.children.back(), true);
      return spliced(at, at, (map.children.empty() ? "" : ", ") + entry);
    }
    const std::size_t at = line_end(end_of(map, false));
    if (map.kind == Kind::list) return spliced(at, at, "\n" + std::string(map.where.column - 1, ' ') + "- " + entry);
    return spliced(at, at, "\n" + std::string(map.children.front().key_where.column - 1, ' ') + entry);
  }

  [[nodiscard]] std::string without(const Node& map, const Node& entry) const {
    const std::size_t from = offset(entry.key_where);
    const std::size_t to = end_of(entry, is_flow(map));
    const Node* next = &entry == &map.children.back() ? nullptr : &entry + 1;
    if (is_flow(map)) {
      if (next != nullptr) return spliced(from, text_.find_first_not_of(' ', text_.find(',', to) + 1), "");
      return spliced(map.children.size() > 1 ? end_of(*(&entry - 1), true) : from, to, "");
    }
    const std::size_t line = lines_[entry.key_where.line - 1];
    const std::size_t rest = std::min(text_.find_first_not_of(' ', to), text_.size());
    const bool starts_line = text_.find_first_not_of(' ', line) == from;
    if (rest < line_end(to) || !starts_line) return spliced(from, rest, "");  // Its comment or its dash stays.
    return spliced(line, std::min(rest + 1, text_.size()), "");
  }

  /// Of a list that has others.
  [[nodiscard]] std::string without_item(const Node& list, std::size_t index) const {
    const std::vector<Node>& items = list.children;
    const std::size_t from = offset(items[index].where);
    const std::size_t to = end_of(items[index], is_flow(list));
    if (!is_flow(list)) return spliced(text_.rfind('\n', text_.rfind('-', from - 1)), line_end(to), "");
    return index == 0 ? spliced(from, offset(items[1].where), "") : spliced(end_of(items[index - 1], true), to, "");
  }

  [[nodiscard]] bool is_flow(const Node& node) const {
    return (node.kind == Kind::map || node.kind == Kind::list) &&
           core::contains("[{", text_.substr(offset(node.where), 1));
  }

 private:
  [[nodiscard]] std::size_t offset(const core::Location& where) const {
    return std::min(text_.size(), lines_.at(where.line - 1) + where.column - 1);
  }

  [[nodiscard]] std::size_t line_end(std::size_t at) const { return std::min(text_.find('\n', at), text_.size()); }

  [[nodiscard]] std::string spliced(std::size_t from, std::size_t to, const std::string& middle) const {
    return text_.substr(0, from) + middle + text_.substr(std::min(to, text_.size()));
  }

  [[nodiscard]] std::size_t after_key(const Node& node) const {
    return text_.find(':', offset(node.key_where) + node.key.size()) + 1;
  }

  [[nodiscard]] std::size_t end_of_scalar(std::size_t at, bool in_flow) const {
    if (const char quote = text_[at]; quote == '"' || quote == '\'') {
      for (++at; at < text_.size(); ++at) {
        const bool is_escape = quote == '"' ? text_[at] == '\\' : text_.compare(at, 2, "''") == 0;
        if (!is_escape && text_[at] == quote) break;
        if (is_escape) ++at;
      }
      return at + 1;
    }
    std::size_t end = at;
    for (; at < line_end(end) && !(in_flow && core::contains(",]}", text_.substr(at, 1))); ++at) {
      if (text_[at] == '#' && at > 0 && std::isblank(static_cast<unsigned char>(text_[at - 1])) != 0) break;
      if (std::isspace(static_cast<unsigned char>(text_[at])) == 0) end = at + 1;
    }
    return end;
  }

  [[nodiscard]] std::size_t end_of(const Node& node, bool in_flow) const {
    if (node.kind == Kind::null) return end_of_scalar(node.key.empty() ? offset(node.where) : after_key(node), in_flow);
    if (node.kind == Kind::scalar) return end_of_scalar(offset(node.where), in_flow);
    std::size_t at = offset(node.where);
    for (const Node& child : node.children) at = std::max(at, end_of(child, is_flow(node)));
    if (!is_flow(node)) return at;
    while ((at = text_.find_first_of("]}#", at)) < text_.size() && text_[at] == '#') at = line_end(at);
    return std::min(at, text_.size() - 1) + 1;
  }

  std::string text_;
  std::vector<std::size_t> lines_{0};
};

/// `a: {b: value}` for the keys a and b.
std::string entry_text(std::span<const std::string> keys, const std::string& value) {
  return keys.front() + ": " + (keys.size() == 1 ? value : "{" + entry_text(keys.subspan(1), value) + "}");
}

std::string edited(const std::string& text, const Node& root, const Keys& keys, const std::string& value) {
  const YamlText source(text);
  std::vector<const Node*> chain{&root};
  while (chain.size() <= keys.size() && chain.back()->find(keys[chain.size() - 1]) != nullptr)
    chain.push_back(chain.back()->find(keys[chain.size() - 1]));
  const auto missing = std::span(keys).subspan(chain.size() - 1);
  const Node& node = *chain.back();
  const bool in_flow = chain.size() > 1 && source.is_flow(*chain[chain.size() - 2]);
  if (value.empty()) return missing.empty() ? source.without(*chain[chain.size() - 2], node) : text;
  if (missing.empty()) return source.replaced(node, in_flow, value);
  if (node.kind == Kind::list ||
      std::ranges::any_of(missing, [](const auto& key) { return core::to_number(key).has_value(); }))
    throw core::ValueError(
        "this file does not list that item, and a list here would replace the one that it extends; copy the list into "
        "the YAML first");
  const std::string entry = entry_text(missing, value);
  if (node.kind == Kind::map) return source.with_entry(node, entry);
  if (chain.size() == 1) return text + (text.empty() || text.ends_with('\n') ? "" : "\n") + entry + "\n";
  return source.replaced(node, in_flow,
                         "{" + (node.kind == Kind::scalar ? "preset: " + flow_text(node) + ", " : "") + entry + "}");
}

/// What the document should be afterwards.
Node expected(Node root, const Keys& keys, const Node& value) {
  Node* node = &root;
  for (const auto& key : std::span(keys).first(keys.size() - 1)) {
    if (node->find(key) == nullptr && value.kind == Kind::null) return root;
    node = node->find(key) != nullptr ? node->find(key) : &node->put(key, {});
  }
  if (value.kind == Kind::null) {
    node->erase(keys.back());
  } else {
    node->put(keys.back(), value);
  }
  return root;
}

/// `result`, if it reads as `wanted`.
std::string checked(const std::string& result, const Node& wanted) {
  // A section that has lost its last key reads as null.
  const auto content = [](const Node& node) { return core::replace_all(flow_text(node), "{}", "null"); };
  std::string written;
  try {
    written = content(core::parse_document(result, "the YAML"));
  } catch (const core::InputError&) {
    written.clear();
  }
  if (written != content(wanted))
    throw core::ValueError("this key is shared through an anchor or spans several lines; change it in the YAML");
  return result;
}

std::string with_node_at(const std::string& text, const std::string& path, const Node& value) {
  const Node root = core::parse_document(text, "the YAML");
  const Keys keys = core::split(path, '.');
  return checked(edited(text, root, keys, value.kind == Kind::null ? "" : flow_text(value)),
                 expected(root, keys, value));
}

}  // namespace

const Node* node_at(const Node& root, const std::string& path) {
  const Node* node = &root;
  for (const auto& key : core::split(path, '.')) node = node != nullptr ? node->find(key) : nullptr;
  return node;
}

std::string flow_text(const Node& node) {
  if (node.kind == Kind::null) return "null";
  if (node.kind == Kind::scalar) return scalar_text(node.text);
  Keys parts;
  for (const Node& child : node.children)
    parts.push_back((node.kind == Kind::map ? scalar_text(child.key) + ": " : "") + flow_text(child));
  return node.kind == Kind::map ? "{" + core::join(parts, ", ") + "}" : "[" + core::join(parts, ", ") + "]";
}

std::string set_in_yaml(const std::string& text, const std::string& path, const std::string& value) {
  const bool is_structured = value.empty() || value.starts_with('{') || value.starts_with('[');
  return with_node_at(text, path, is_structured ? core::parse_document(value, path) : Node::scalar(value));
}

std::string with_item(const std::string& text, const std::string& key, const Node& item) {
  const Node root = core::parse_document(text, "the YAML");
  const Node* written = root.written_at(key);
  const bool is_list = written != nullptr && written->kind == Kind::list;

  Node list = is_list ? *written : Node{.kind = Kind::list};
  if (written != nullptr && !is_list) list.children.push_back(*written);
  list.children.push_back(item);
  if (!is_list) return with_node_at(text, key, list);
  return checked(YamlText(text).with_entry(*written, flow_text(item)), expected(root, {key}, list));
}

std::string without_item(const std::string& text, const std::string& key, int index) {
  const Node root = core::parse_document(text, "the YAML");
  const Node& written = *root.find(key);
  if (written.kind != Kind::list || written.children.size() == 1) return with_node_at(text, key, {});

  Node list = written;
  list.children.erase(list.children.begin() + index);
  return checked(YamlText(text).without_item(written, index), expected(root, {key}, list));
}

QString with_text_at(const QString& text, const std::string& path, const QString& value) {
  return qt(with_node_at(text.toStdString(), path, Node::scalar(value.toStdString())));
}

}  // namespace racktwin::gui
