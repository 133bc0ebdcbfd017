// The only file that includes yaml-cpp: it reads and writes the Node of document.hpp.
#include <fmt/core.h>
#include <yaml-cpp/depthguard.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/yaml.h>

#include <cstdio>
#include <set>
#include <sstream>

#include "core/document.hpp"
#include "core/file.hpp"

namespace racktwin::core {
namespace {

constexpr Bytes largest_document = 4 * mebibyte;
constexpr int deepest_nesting = 32;
constexpr int most_values = 200'000;  // After aliases are expanded.

class Converter {
 public:
  explicit Converter(std::string file) : file_(std::move(file)) {}

  Node convert(const YAML::Node& yaml, int depth) {
    Node node{.where = locate(yaml.Mark())};
    if (depth > deepest_nesting) throw too_deep(yaml.Mark());
    expanded_ += static_cast<double>(yaml.Scalar().size());
    if (++values_ > most_values || expanded_ > 4 * largest_document.value()) {
      throw InputError(
          node.where,
          fmt::format("the file expands past the limit of {} values or 16 MiB; use fewer aliases", most_values));
    }
    if (yaml.IsScalar()) return Node::scalar(yaml.Scalar(), node.where);
    if (yaml.IsSequence()) {
      node.kind = Node::Kind::list;
      for (const auto& item : yaml) node.children.push_back(convert(item, depth + 1));
    }
    if (yaml.IsMap()) fill_map(node, yaml, depth);
    return node;
  }

  [[nodiscard]] Location locate(const YAML::Mark& mark) const { return {file_, mark.line + 1, mark.column + 1}; }

  [[nodiscard]] InputError too_deep(const YAML::Mark& mark) const {
    return {locate(mark), fmt::format("is nested more than {} deep; flatten it", deepest_nesting)};
  }

 private:
  void fill_map(Node& node, const YAML::Node& yaml, int depth) {
    node.kind = Node::Kind::map;
    std::set<std::string> keys;
    std::vector<Node> inherited;
    for (const auto& entry : yaml) {
      Node child = convert(entry.second, depth + 1);
      child.key = entry.first.Scalar();
      child.key_where = locate(entry.first.Mark());
      if (child.kind == Node::Kind::null) child.where = child.key_where;
      if (child.key == "<<") {
        inherited = child.kind == Node::Kind::list ? child.children : std::vector{child};
        continue;
      }
      if (!keys.insert(child.key).second) {
        throw InputError({{child.key_where, child.key, "stands twice in this section; keep one"}});
      }
      node.children.push_back(std::move(child));
    }
    for (const auto& source : inherited) {
      for (const auto& child : source.children) {
        if (keys.insert(child.key).second) node.children.push_back(child);
      }
    }
  }

  std::string file_;
  int values_ = 0;
  double expanded_ = 0;
};

/// At a comma outside brackets yaml-cpp starts one empty document after another, and never ends.
class DocumentCounter : public YAML::EventHandler {
 public:
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (++documents_ > 100) throw YAML::ParserException(mark, "a comma stands outside brackets");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark&, YAML::anchor_t) override {}
  void OnAlias(const YAML::Mark&, YAML::anchor_t) override {}
  void OnScalar(const YAML::Mark&, const std::string&, YAML::anchor_t, const std::string&) override {}
  void OnSequenceStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnSequenceEnd() override {}
  void OnMapStart(const YAML::Mark&, const std::string&, YAML::anchor_t, YAML::EmitterStyle::value) override {}
  void OnMapEnd() override {}

 private:
  int documents_ = 0;
};

std::vector<YAML::Node> load_all(const std::string& text) {
  std::istringstream stream(text);
  YAML::Parser parser(stream);
  for (DocumentCounter counter; parser.HandleNextDocument(counter);) {
  }
  return YAML::LoadAll(text);
}

/// JSON writes a character past U+FFFF as two escapes, which yaml-cpp refuses. YAML has one long escape for it.
std::string with_long_escapes(std::string text) {
  for (auto at = text.find("\\u"); at != std::string::npos; at = text.find("\\u", at + 1)) {
    unsigned high = 0;
    unsigned low = 0;
    const std::string pair = text.substr(at, 12);
    if (std::sscanf(pair.c_str(), "\\u%4x\\u%4x", &high, &low) == 2 && high >> 10 == 0x36 && low >> 10 == 0x37)
      text.replace(at, pair.size(), fmt::format("\\U{:08x}", 0x10000 + ((high & 0x3ff) << 10) + (low & 0x3ff)));
  }
  return text;
}

void emit(YAML::Emitter& out, const Node& node) {
  if (node.kind == Node::Kind::null) {
    out << YAML::Null;
  } else if (node.kind == Node::Kind::scalar) {
    out << node.text;
  } else if (node.kind == Node::Kind::list) {
    if (node.children.empty() || node.children.front().kind == Node::Kind::scalar) out << YAML::Flow;
    out << YAML::BeginSeq;
    for (const auto& item : node.children) emit(out, item);
    out << YAML::EndSeq;
  } else {
    if (node.children.empty()) out << YAML::Flow;
    out << YAML::BeginMap;
    for (const auto& child : node.children) {
      out << YAML::Key << child.key << YAML::Value;
      emit(out, child);
    }
    out << YAML::EndMap;
  }
}

}  // namespace

Node parse_document(const std::string& text, const std::string& file) {
  Converter converter(file);
  try {
    auto documents = load_all(with_long_escapes(text));
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) {
      throw InputError(converter.locate(documents[1].Mark()), "a second document starts here; keep one to a file");
    }
    return documents.empty() ? Node{.where = {file, 1}} : converter.convert(documents.front(), 0);
  } catch (const YAML::DeepRecursion& error) {
    throw converter.too_deep(error.mark);
  } catch (const YAML::Exception& error) {
    throw InputError(converter.locate(error.mark),
                     error.msg + "; indent with spaces, close brackets and quotes, and put a space after each colon");
  }
}

Node load_document(const std::string& path) { return parse_document(read_text(path, largest_document), path); }

std::string to_yaml(const Node& node) {
  YAML::Emitter out;
  emit(out, node);
  return std::string(out.c_str()) + "\n";
}

}  // namespace racktwin::core
