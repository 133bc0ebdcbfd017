#include "sim/scenario/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "core/files/file.hpp"
#include "core/settings/catalog.hpp"
#include "core/settings/settings.hpp"
#include "core/text.hpp"
#include "sim/job/job.hpp"
#include "sim/sections/known_lengths.hpp"

namespace racktwin::sim {
namespace {

using core::Node;

/// Adds what `target` does not set itself. A name there becomes the preset that the figures override.
void fill_in(Node& target, const Node& figures, core::Names& shadowed) {
  for (const auto& figure : figures.children) {
    Node* own = target.find(figure.key);
    if (own == nullptr || own->kind == Node::Kind::null) {
      target.put(figure.key, figure);
    } else if (figure.kind == Node::Kind::map) {
      fill_in(*own, figure, shadowed);
    } else {
      shadowed.push_back(figure.key);
    }
  }
}

Node load_profile(const std::string& path) {
  Node profile = core::load_document(path);
  const core::Names keys{"profile_version", "provenance", "hardware", "cpu", "software", "points", "warnings"};
  if (profile.text_of("profile_version") != std::to_string(profile_version)) {
    throw core::InputError(
        profile.nearest("profile_version").where,
        fmt::format("is not a profile of version {}; write one with `racktwin calibrate fit`", profile_version));
  }
  for (const auto& child : profile.children) {
    if (std::ranges::find(keys, child.key) == keys.end())
      throw core::InputError({{child.key_where, child.key, "unknown key; " + core::suggest(child.key, keys)}});
  }
  return profile;
}

}  // namespace

bool is_of_another_gpu(const Node& provenance, const Node& scenario) {
  const std::string fitted = provenance.text_of("gpu");
  const auto own = fitted.empty() ? std::nullopt : gpu_of(scenario);
  if (!own || own->gpu.name == fitted) return false;
  return !core::catalog::has("gpus", fitted) ||
         !is_same_chip(own->gpu, core::from_catalog<topology::Gpu>("gpus", fitted));
}

std::vector<std::string> apply_profile(Node& scenario) {
  core::Names shadowed;
  Node* cluster = scenario.find("cluster");
  const Node* named = cluster != nullptr ? cluster->find("calibration") : nullptr;
  if (named == nullptr || named->kind != Node::Kind::scalar) return shadowed;
  const std::string path = core::beside(named->where.file, named->text);
  const Node profile = load_profile(path);
  Node provenance = profile.find("provenance") != nullptr ? *profile.find("provenance") : Node{};
  provenance.where = named->where;
  provenance.put("profile", Node::scalar(std::filesystem::path(path).filename()));
  cluster->put("calibration", provenance);
  const Node* hardware = profile.find("hardware");
  if (hardware != nullptr && !is_of_another_gpu(provenance, scenario)) fill_in(scenario, *hardware, shadowed);
  const Node& node = scenario.nearest("cluster.node");
  const bool runs_on_cpus = node.text == "cpu" || node.text_of("preset") == "cpu" || node.text_of("gpu") == "cpu" ||
                            node.nearest("gpu.preset").text == "cpu";
  if (const Node* cpu = profile.find("cpu"); cpu != nullptr && runs_on_cpus) fill_in(scenario, *cpu, shadowed);
  const Node* stacks = profile.find("software");
  if (stacks == nullptr || scenario.find("jobs") == nullptr) return shadowed;
  for (Node& job : core::Reader::items(*scenario.find("jobs"))) {
    if (job.find("model") == nullptr) continue;
    choose_stack(job);
    Node& software =
        job.find("software") != nullptr ? *job.find("software") : job.put("software", Node::scalar("megatron"));
    const std::string name = software.kind == Node::Kind::scalar
                                 ? software.text
                                 : software.text_of(software.find("preset") != nullptr ? "preset" : "name");
    if (const Node* figures = stacks->find(name.empty() ? "megatron" : core::lower(name)))
      fill_in(software, *figures, shadowed);
  }
  return shadowed;
}

std::string describe_profile(const Node& provenance) {
  if (provenance.find("profile") == nullptr) throw core::ValueError("must be the path of a profile");
  const std::string gpu = provenance.text_of("gpu");
  return provenance.text_of("profile") +
         (gpu.empty() ? "" : fmt::format(" ({}, fitted {})", gpu, provenance.text_of("date")));
}

}  // namespace racktwin::sim
