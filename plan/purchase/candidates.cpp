#include "plan/purchase/candidates.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "plan/capacity/designs.hpp"
#include "plan/capacity/node_choice.hpp"
#include "sim/scenario/sizing.hpp"

namespace racktwin::plan {
namespace {

/// What is tried where a file names no hardware at all.
constexpr const char* nodes_on_sale = "{cluster.node: [hgx-h200, hgx-b200, gb200-nvl72, gb300-nvl72, mi355x-platform]}";

/// A platform before any work is spent on it.
struct Offer {
  core::Node document;
  std::optional<core::Node> servers;
  core::Json choices = core::Json::object();
  std::vector<core::Node> sizes;  // Each a map with one key of a size.

  [[nodiscard]] const core::Node& serving_document() const { return servers ? *servers : document; }
  /// Equal for offers whose workers are searched once.
  [[nodiscard]] std::string serving_key() const { return core::to_flow(serving_document().only({"cluster", "jobs"})); }
};

std::vector<Offer> offers_in(const Space& space) {
  std::vector<Offer> offers;
  const core::Names columns = space.columns();
  for (int point = 0; point < space.size(); ++point) {
    Offer offer{runnable_design(space, point, [](const std::string&) { return ""; })};
    core::Node& cluster = *offer.document.find("cluster");
    const core::Node size = cluster.only({sim::size_keys.begin(), sim::size_keys.end()});
    for (const char* key : sim::size_keys) cluster.erase(key);
    for (std::size_t column = 0; const std::string& cell : space.cells(point)) {
      if (const std::string& key = columns[column++]; !is_key_of_size(key)) offer.choices[key] = cell;
    }

    auto same = std::ranges::find(offers, offer.choices, &Offer::choices);
    if (same == offers.end()) same = offers.insert(same, std::move(offer));
    if (!size.children.empty()) same->sizes.push_back(size);
  }
  return offers;
}

void add_mixed_fleets(const core::Names& serving_nodes, std::vector<Offer>& offers) {
  for (const Offer& plain : std::vector(offers)) {
    for (const std::string& node : serving_nodes) {
      if (node == plain.choices.value("cluster.node", plain.document.nearest("cluster.node").text)) continue;
      Offer& mixed = offers.emplace_back(plain);
      mixed.servers = plain.document;
      mixed.servers->find("cluster")->put("node", core::Node::scalar(node, plain.document.where));
    }
  }
}

using Shortlists = std::map<std::string, std::map<int, WorkerShortlist>>;

/// Each search uses all cores by itself. One that is refused is left empty, and its platform's own trial says why.
Shortlists shortlists_for(const std::vector<Offer>& offers, const Brief& brief) {
  Shortlists all;
  for (const Offer& offer : offers) {
    const auto [found, is_new] = all.try_emplace(offer.serving_key());
    for (const Wanted& wanted : brief.wanted) {
      if (!is_new || !wanted.serves) continue;
      WorkerShortlist& shortlist = found->second[wanted.index];
      try {
        shortlist = shortlist_workers(offer.serving_document(), wanted, brief.goals);
      } catch (const core::InputError&) {
        shortlist = {1};
      }
    }
  }
  return all;
}

core::Json designs_of(const Offer& offer, const Brief& brief, const Shortlists& shortlists) {
  core::Json designs = core::Json::array();
  const auto attempt = [&](const auto& action) {
    const Row refusal = row_or_reason([&] {
      action();
      return Row{};
    });
    if (refusal.status != Status::ok) designs.push_back({{"reason", refusal.reason}, {"invalid", true}});
  };

  attempt([&] {
    Platform platform(offer.document, offer.servers, brief, shortlists.at(offer.serving_key()));
    if (!platform.objection().empty()) return designs.push_back({{"reason", platform.objection()}});
    std::set<int> sizes;
    for (const core::Node& size : offer.sizes) attempt([&] { sizes.insert(platform.nodes_of(size)); });
    for (const int nodes : offer.sizes.empty() ? platform.proposed_sizes() : std::vector(sizes.begin(), sizes.end()))
      attempt([&] { designs.push_back(platform.design_with(nodes)); });
  });
  return designs;
}

std::string label_of(const Offer& offer, const core::Json& design) {
  const std::string node = design.value("node", offer.choices.value("cluster.node", "any size"));
  core::Names parts{design.contains("gpus") ? fmt::format("{} GPUs of {}", core::grouped(design["gpus"]), node) : node};
  if (design.contains("serving_node"))
    parts[0] += fmt::format(" and {} of {} to serve", core::grouped(design["serving_gpus"]),
                            design["serving_node"].get<std::string>());
  for (const auto& [key, cell] : offer.choices.items()) {
    const std::string word = core::replace_all(key.substr(key.rfind('.') + 1), "_", " ");
    const bool speaks_for_itself = word == "facility" || word == "cooling" || word == "technology" || word == "fabric";
    if (key != "cluster.node") parts.push_back((speaks_for_itself ? "" : word + " ") + cell.get<std::string>());
  }
  return core::join(parts, ", ");
}

}  // namespace

std::vector<Appraised> appraise_choices(core::Node document, const Brief& brief, int workers,
                                        const Progress& progress) {
  std::vector<Axis> choices = brief.goals.choices;
  if (document.written_at("cluster") == nullptr) document.put("cluster", {.kind = core::Node::Kind::map});
  for (const char* key : sim::size_keys) document.find("cluster")->erase(key);
  if (choices.empty() && document.written_at("cluster.node") == nullptr)
    choices = read_axes(core::parse_value(nodes_on_sale, document.where));
  carry_node_changes(document, choices);
  const Space space{{document}, {""}, choices, std::filesystem::current_path()};
  space.check();

  std::vector<Offer> offers = offers_in(space);
  if (std::ranges::any_of(brief.wanted, &Wanted::serves)) add_mixed_fleets(brief.goals.serving_nodes, offers);
  progress(0, core::count_of(offers));
  const Shortlists shortlists = shortlists_for(offers, brief);

  std::vector<core::Json> designs(offers.size());
  int done = 0;
  run_in_workers(
      core::sequence(core::count_of(offers)), workers,
      [&](int offer) { return core::to_text(designs_of(offers[offer], brief, shortlists), -1); },
      [&](int offer, const TaskResult& result) {
        if (!result.failure.empty()) throw std::runtime_error(result.failure);
        designs[offer] = core::Json::parse(result.output);
        progress(++done, core::count_of(offers));
      });

  std::vector<Appraised> all;
  for (int offer = 0; offer < core::count_of(offers); ++offer) {
    for (core::Json& design : designs[offer]) {
      if (!design.contains("scenario")) design["scenario"] = core::to_yaml(offers[offer].document);
      const Status status = design.contains("invalid")  ? Status::invalid
                            : design.contains("reason") ? Status::infeasible
                                                        : Status::ok;
      all.push_back({offer, label_of(offers[offer], design), offers[offer].choices, std::move(design), status});
    }
  }
  return all;
}

}  // namespace racktwin::plan
