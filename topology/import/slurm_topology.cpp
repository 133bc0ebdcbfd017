#include "topology/import/slurm_topology.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "core/arithmetic.hpp"
#include "core/settings/document.hpp"
#include "core/tables/lines.hpp"
#include "core/text.hpp"
#include "topology/shapes/host_list.hpp"

namespace racktwin::topology {
namespace {

using core::count_of;

constexpr int deepest_tree = 16;
constexpr std::size_t most_listed_names = 8 * most_nodes;

struct Entry {
  int line = 0;
  std::string name;
  std::vector<std::string> nodes;
  std::vector<std::string> switches;
};

Entry parse_entry(const std::string& line, int number) {
  static const core::Names keys{"SwitchName", "BlockName", "Nodes", "Switches", "LinkSpeed", "BlockSizes", "Level"};
  Entry entry{number};
  std::set<std::string> seen;
  std::string tidy = core::join(core::words(line), " ");
  for (const auto& [loose, tight] : {std::pair{" =", "="}, {"= ", "="}, {", ", ","}})
    tidy = core::replace_all(tidy, loose, tight);
  for (const auto& field : core::words(core::replace_all(tidy, "\"", ""))) {
    const auto equals = field.find('=');
    if (equals == std::string::npos)
      throw core::ValueError(fmt::format("'{}' is not Key=Value; start a comment with #", field));
    const std::string& key = keys[core::choose(field.substr(0, equals), keys)];
    if (!seen.insert(key).second)
      throw core::ValueError(key + "= stands twice in this entry; give each switch its own line");
    const std::string value = field.substr(equals + 1);
    if (key.ends_with("Name")) entry.name = value;
    if (key == "Nodes") entry.nodes = expand_host_list(value);
    if (key == "Switches") entry.switches = expand_host_list(value);
  }
  // `scontrol show topology` gives each switch its level, and all the nodes below it.
  if (seen.contains("Level") && !entry.switches.empty()) entry.nodes.clear();
  if (entry.name.empty() && !(entry.nodes.empty() && entry.switches.empty())) {
    throw core::ValueError("this line names no switch; start it with SwitchName= or BlockName=");
  }
  return entry;
}

std::vector<Entry> parse_entries(const std::string& text, const std::string& file) {
  std::vector<Entry> entries;
  std::string continued;
  int continued_at = 0;
  std::size_t listed = 0;
  core::each_line(text, file, [&](std::string_view line, int number) {
    if (line.starts_with("```") || line == "---") return;
    continued += core::trim(line.substr(0, line.find('#')));
    if (continued.ends_with('\\')) {
      continued.pop_back();
      continued_at = number;
      return;
    }
    Entry entry = parse_entry(std::exchange(continued, {}), number);
    listed += entry.nodes.size() + entry.switches.size();
    if (listed > most_listed_names) throw core::ValueError("the file lists over two million names; shorten its ranges");
    if (!entry.name.empty()) entries.push_back(std::move(entry));
  });
  if (!continued.empty())
    throw core::InputError({file, continued_at},
                           "ends in a backslash, and no line follows; complete it or remove the backslash");
  if (entries.empty())
    throw core::InputError({file}, "has no SwitchName= or BlockName= line; give Slurm's topology.conf");
  return entries;
}

/// Of the topologies in a topology.yaml, the cluster's default, or else the first.
core::Node default_topology(const std::string& text, const std::string& file) {
  const core::Node document = core::parse_document(text, file);
  if (document.kind != core::Node::Kind::list || document.children.empty())
    throw core::InputError(document.where, "is no list of topologies; give Slurm's topology.yaml");
  const auto found = std::ranges::find_if(document.children, [](const core::Node& topology) {
    return core::lower(topology.text_of("cluster_default")) == "true";
  });
  return found != document.children.end() ? *found : document.children.front();
}

std::vector<Entry> parse_yaml_entries(const std::string& text, const std::string& file) {
  const core::Node topology = default_topology(text, file);
  const core::Node* listed = topology.written_at(topology.find("tree") != nullptr ? "tree.switches" : "block.blocks");
  if (listed == nullptr || listed->children.empty())
    throw core::InputError(topology.where,
                           "this topology has neither a tree nor blocks; make one that has the cluster_default");

  std::vector<Entry> entries;
  std::size_t names = 0;
  for (const core::Node& part : listed->children) {
    try {
      const auto expanded = [&](const char* key) {
        return part.text_of(key).empty() ? core::Names{} : expand_host_list(part.text_of(key));
      };
      const Entry& entry = entries.emplace_back(Entry{part.where.line, part.text_of("switch") + part.text_of("block"),
                                                      expanded("nodes"), expanded("children")});
      if (entry.name.empty()) throw core::ValueError("this entry has no name; give it a `switch` or a `block`");
      if ((names += entry.nodes.size() + entry.switches.size()) > most_listed_names)
        throw core::ValueError("the file lists over two million names; shorten its ranges");
    } catch (const core::ValueError& error) {
      throw core::InputError(part.where, error.what());
    }
  }
  return entries;
}

void set_tiers(Wiring& wiring, const std::string& file) {
  for (bool changed = true; changed;) {
    changed = false;
    for (const auto& trunk : wiring.trunks) {
      Switch& upper = wiring.switches[trunk.upper];
      if (upper.tier > wiring.switches[trunk.lower].tier) continue;
      upper.tier = wiring.switches[trunk.lower].tier + 1;
      changed = true;
      if (upper.tier > deepest_tree) {
        throw core::InputError(
            {file},
            fmt::format("{} is its own descendant, or over {} tiers up; correct Switches=", upper.name, deepest_tree));
      }
    }
  }
}

}  // namespace

Wiring parse_slurm_topology(const std::string& text, const std::string& file) {
  const auto entries = is_topology_yaml(text) ? parse_yaml_entries(text, file) : parse_entries(text, file);
  Wiring wiring;
  std::map<std::string, int> switch_at;
  for (const auto& entry : entries) {
    if (!switch_at.emplace(entry.name, count_of(wiring.switches)).second) {
      throw core::InputError({file, entry.line}, entry.name + " is defined twice; keep one line");
    }
    wiring.switches.push_back({entry.name});
  }
  std::map<std::string, std::vector<Adapter>, decltype(&naturally_before)> hosts(naturally_before);
  for (const auto& entry : entries) {
    for (const auto& node : entry.nodes) hosts[node].push_back({switch_at[entry.name]});
    for (const auto& child : entry.switches) {
      if (!switch_at.contains(child))
        throw core::InputError({file, entry.line}, child + " is not defined; add its SwitchName= line");
      wiring.trunks.push_back({switch_at[child], switch_at[entry.name]});
    }
  }
  for (auto& [name, adapters] : hosts) wiring.hosts.push_back({name, std::move(adapters)});
  set_tiers(wiring, file);
  return wiring;
}

bool is_topology_yaml(const std::string& text) {
  return core::contains(text, "topology:") && !core::contains(core::lower(text), "name=");
}

bool lists_blocks(const std::string& text) {
  if (is_topology_yaml(text)) return default_topology(text, "").find("tree") == nullptr;
  bool found = false;
  core::each_line(text, "", [&](std::string_view line, int /*unused*/) {
    found = found || core::contains(core::lower(line.substr(0, line.find('#'))), "blockname");
  });
  return found;
}

void add_capacities(Wiring& wiring, const TreeSize& size, const FabricDesign& design) {
  std::vector<Bandwidth> from_below(wiring.switches.size());
  for (auto& host : wiring.hosts) {
    const auto listed = host.adapters;
    host.adapters.clear();
    for (int rail = 0; rail < size.nics; ++rail) {
      host.adapters.push_back({listed[rail % listed.size()].leaf, size.rate});
      from_below[host.adapters.back().leaf] += size.rate;
    }
  }
  std::vector<int> parents(wiring.switches.size());
  for (const auto& trunk : wiring.trunks) ++parents[trunk.lower];
  auto logical = std::move(wiring.trunks);
  wiring.trunks.clear();
  std::ranges::stable_sort(logical, {}, [&](const Trunk& trunk) { return wiring.switches[trunk.lower].tier; });
  for (const auto& trunk : logical) {
    const Bandwidth needed =
        from_below[trunk.lower] / design.oversubscription_at(wiring.switches[trunk.lower].tier) / parents[trunk.lower];
    const int cables = std::max(1, static_cast<int>(needed / size.rate + 0.999));
    wiring.trunks.insert(wiring.trunks.end(), cables, {trunk.lower, trunk.upper, size.rate});
    from_below[trunk.upper] += cables * size.rate;
  }
}

}  // namespace racktwin::topology
