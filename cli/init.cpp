#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "core/arithmetic.hpp"
#include "core/catalog.hpp"
#include "core/file.hpp"
#include "core/text.hpp"
#include "workloads/launch/launch.hpp"

namespace racktwin::cli {
namespace {

namespace fs = std::filesystem;
using core::Node;

std::string example(const std::string& name) {
  Cells known;
  for (const auto& entry : fs::directory_iterator(core::catalog::data_folder())) {
    if (entry.path().extension() == ".yaml") known.push_back(entry.path().stem());
  }
  std::ranges::sort(known);
  if (std::ranges::find(known, name) == known.end())
    throw core::ValueError(fmt::format("there is no template '{}'; {}", name, core::suggest(name, known)));
  return core::read_text(fmt::format("{}/{}.yaml", core::catalog::data_folder(), name));
}

/// Each line of text from the user's file stays inside the comment.
std::string as_comment(const std::string& heading, const Cells& items) {
  std::string text;
  for (std::string item : items) {
    std::ranges::replace_if(
        item, [](unsigned char letter) { return letter < ' '; }, ' ');
    text += "#   " + item + "\n";
  }
  return text.empty() ? "" : "# " + heading + "\n" + text;
}

/// Enough nodes for one replica.
int nodes_for(const Node& job, int gpus_per_node) {
  const auto size = [&](const char* axis) {
    return core::to_number(job.nearest("parallelism").text_of(axis)).value_or(1);
  };
  const double gpus = size("tensor") * size("pipeline") * std::max(size("context"), size("expert"));
  return core::divide_up(static_cast<int>(std::clamp(gpus, 1.0, 1e6)), gpus_per_node);
}

std::string translate(const std::string& path) {
  const std::string text = core::read_text(path, 4 * mebibyte);
  auto launch = core::lower(path).ends_with(".toml") ? workloads::parse_torchtitan(text, path)
                                                     : workloads::parse_megatron(text, path);
  const int gpus_per_node = launch.gpus_per_node > 0 ? launch.gpus_per_node : 8;
  if (launch.nodes == 0)
    launch.assumed.emplace_back("cluster.nodes holds one replica, since the file gives no node count");
  launch.assumed.emplace_back("the GPU is an H100, since the file names none");
  Node scenario;
  scenario.put("version", Node::scalar("1"));
  scenario.put("name", Node::scalar(fs::path(path).stem()));
  core::assign(scenario,
               fmt::format("cluster={{nodes: {}, node: {{gpu: h100-sxm-80gb, gpus: {}}}}}",
                           launch.nodes > 0 ? launch.nodes : nodes_for(launch.job, gpus_per_node), gpus_per_node));
  scenario.put("jobs", {.kind = Node::Kind::list, .children = {launch.job}});
  warn(launch.assumed);
  return as_comment("Assumed:", launch.assumed) + core::to_yaml(scenario) + as_comment("Ignored:", launch.ignored);
}

}  // namespace

ExitStatus init(const InitOptions& options) {
  print(options.from.empty() ? example(options.name) : translate(options.from));
  return done;
}

}  // namespace racktwin::cli
