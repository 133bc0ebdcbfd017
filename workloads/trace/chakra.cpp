#include "workloads/trace/chakra.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <protozero/pbf_reader.hpp>
#include <queue>
#include <unordered_map>

#include "core/arithmetic.hpp"
#include "core/limits.hpp"
#include "core/text.hpp"
#include "workloads/trace/chakra_schema.hpp"

namespace racktwin::workloads {
namespace {

using Kind = TraceEvent::Kind;
using protozero::pbf_wire_type;
using protozero::tag_and_type;

struct ChakraNode {
  std::uint64_t id = 0;
  std::uint64_t type = 0;
  std::vector<std::uint64_t> dependencies;
  std::map<std::string, std::int64_t> numbers;
  TraceEvent event;
};

/// Writers disagree on the integer type of an attribute, so every plain varint is taken.
void read_attribute(protozero::pbf_reader attribute, ChakraNode& node) {
  std::string name;
  std::string text;
  std::optional<std::int64_t> number;
  while (attribute.next()) {
    if (attribute.wire_type() == pbf_wire_type::varint) {
      number = attribute.tag() == 15 || attribute.tag() == 17 ? attribute.get_sint64() : attribute.get_int64();
    } else if (attribute.wire_type() == pbf_wire_type::length_delimited &&
               (attribute.tag() == chakra::attribute_name || attribute.tag() == chakra::string_value)) {
      std::string& target = attribute.tag() == chakra::attribute_name ? name : text;
      target = attribute.get_string();
    } else {
      attribute.skip();
    }
  }
  if (number) node.numbers[name] = *number;
  if (name == "pg_name") node.event.group = text;
}

void describe(ChakraNode& node) {
  TraceEvent& event = node.event;
  event.stream = node.numbers["stream"];
  event.input = Bytes(static_cast<double>(node.numbers["comm_size"]));
  event.tag = node.numbers["comm_tag"];
  const char* peer_key = node.type == chakra::send ? "comm_dst" : "comm_src";
  const bool names_its_peer = node.numbers.contains(peer_key);
  const std::int64_t peer = node.numbers[peer_key];
  const std::int64_t op = node.numbers["comm_type"];
  if (event.input < Bytes{} || event.input > Bytes(1e15) || event.duration > year || peer < 0 || peer > core::most_gpus)
    throw core::ValueError("has a size, a duration or a peer out of range");
  event.peer = names_its_peer ? static_cast<int>(peer) : TraceEvent::no_peer;
  if (node.numbers["is_cpu_op"] != 0 || node.type == chakra::metadata) {
    event.kind = Kind::host;
  } else if (node.type == chakra::send || node.type == chakra::receive) {
    event.kind = node.type == chakra::send ? Kind::send : Kind::receive;
  } else if (node.type == chakra::collective) {
    if (op < 0 || op >= std::ssize(chakra::collectives))
      throw core::ValueError(fmt::format("has the unknown comm_type {}", op));
    event.kind = Kind::collective;
    event.op = chakra::collectives[op];
  }
  node.numbers.clear();
}

ChakraNode read_node(protozero::pbf_reader message) {
  ChakraNode node;
  while (message.next()) {
    switch (message.tag_and_type()) {
      case tag_and_type(chakra::id, pbf_wire_type::varint):
        node.id = message.get_uint64();
        break;
      case tag_and_type(chakra::name, pbf_wire_type::length_delimited):
        node.event.name = message.get_string();
        break;
      case tag_and_type(chakra::type, pbf_wire_type::varint):
        node.type = message.get_uint64();
        break;
      case tag_and_type(chakra::data_deps, pbf_wire_type::varint):
        node.dependencies.push_back(message.get_uint64());
        break;
      case tag_and_type(chakra::data_deps, pbf_wire_type::length_delimited):
        for (const auto id : message.get_packed_uint64()) node.dependencies.push_back(id);
        break;
      case tag_and_type(chakra::duration_micros, pbf_wire_type::varint):
        node.event.duration = static_cast<double>(message.get_uint64()) * microsecond;
        break;
      case tag_and_type(chakra::attribute, pbf_wire_type::length_delimited):
        read_attribute(message.get_message(), node);
        break;
      default:
        message.skip();
    }
  }
  describe(node);
  return node;
}

std::vector<ChakraNode> read_nodes(const std::string& bytes) {
  std::vector<ChakraNode> nodes;
  const char* at = bytes.data();
  const char* const end = at + bytes.size();
  for (bool is_metadata = true; at != end; is_metadata = false) {
    const std::uint64_t length = protozero::decode_varint(&at, end);
    if (length > static_cast<std::uint64_t>(end - at)) throw protozero::end_of_buffer_exception();
    if (!is_metadata && length > 0) nodes.push_back(read_node({at, length}));
    at += length;
  }
  if (nodes.empty()) throw core::ValueError("has no nodes");
  return nodes;
}

/// In the file's order, except that a node never comes before one that it depends on.
std::vector<TraceEvent> in_dependency_order(std::vector<ChakraNode> nodes) {
  std::unordered_map<std::uint64_t, int> position_of;
  for (int i = 0; i < core::count_of(nodes); ++i) position_of.emplace(nodes[i].id, i);
  std::vector<std::vector<int>> dependents(nodes.size());
  std::vector<std::size_t> awaited(nodes.size());
  std::priority_queue<int, std::vector<int>, std::greater<>> ready;
  for (int i = 0; i < core::count_of(nodes); ++i) {
    std::erase_if(nodes[i].dependencies, [&](std::uint64_t id) { return !position_of.contains(id); });
    for (const auto id : nodes[i].dependencies) dependents[position_of[id]].push_back(i);
    awaited[i] = nodes[i].dependencies.size();
    if (awaited[i] == 0) ready.push(i);
  }
  std::vector<TraceEvent> events;
  while (!ready.empty()) {
    const int next = ready.top();
    ready.pop();
    for (const int dependent : dependents[next]) {
      nodes[dependent].event.after.push_back(core::count_of(events));
      if (--awaited[dependent] == 0) ready.push(dependent);
    }
    events.push_back(std::move(nodes[next].event));
  }
  if (events.size() < nodes.size()) throw core::ValueError("has data dependencies that form a circle");
  return events;
}

int rank_in_name(const std::string& file) {
  auto parts = core::split(file, '.');
  while (parts.size() > 1 && (core::lower(parts.back()) == "gz" || core::lower(parts.back()) == "et")) parts.pop_back();
  return static_cast<int>(std::clamp(core::to_number(parts.back()).value_or(0), 0.0, 0x1p21));
}

}  // namespace

RankTrace parse_chakra(const std::string& bytes, const std::string& file) {
  try {
    return {.rank = rank_in_name(file), .events = in_dependency_order(read_nodes(bytes))};
  } catch (const protozero::exception&) {
    throw core::InputError({file},
                           "is cut off or is no Chakra trace; give the converter's .et file, or a profiler's .json");
  } catch (const core::ValueError& error) {
    throw core::InputError({file}, fmt::format("{}; convert the trace again", error.what()));
  }
}

}  // namespace racktwin::workloads
