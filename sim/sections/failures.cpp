#include "sim/sections/failures.hpp"

#include <string>

#include "core/text.hpp"
#include "core/units.hpp"
#include "sim/sections/job_terms.hpp"
#include "topology/shapes/host_list.hpp"

namespace racktwin::sim {
namespace {

constexpr int most_spares = 1'000'000;

/// `none` stands for `{expected: false}`. Under an override it has become the section's preset.
void from_none(core::Node& node) {
  if (node.kind == core::Node::Kind::scalar) node.put("preset", core::Node::scalar(node.text, node.where));
  if (node.find("preset") == nullptr) return;
  if (core::lower(node.text_of("preset")) != "none")
    throw core::ValueError("must be `none`, or a section such as {node_mtbf: 5000 h}");
  node.erase("preset");
  if (node.find("expected") == nullptr) node.put("expected", core::Node::scalar("false"));
}

std::optional<int> parse_spares(const std::string& text) {
  if (core::lower(text) == "auto") return std::nullopt;
  const std::int64_t count = core::parse_count(text);
  if (count < 0 || count > most_spares) throw core::ValueError("must be `auto`, or from 0 to 1,000,000 nodes");
  return static_cast<int>(count);
}

}  // namespace

Frequency Failures::node_rate(const topology::Node& node) const {
  const double drawn = (node_mtbf ? 1 / node_mtbf->value() : 0) + (gpu_mtbf ? node.gpus / gpu_mtbf->value() : 0);
  return expected_rate(node) + Frequency(drawn);
}

void declare(core::Settings& settings, SlowNodes& slow) {
  settings.add("mtbf", slow.mtbf, "Mean time between one node's slow spells.").required().within(1, 1e15);
  settings.add("speed", slow.speed, "Of every job on it.").share();
  settings.add("duration", slow.duration, "Until it is found and mended.").within(0, longest_run.value());
}

void declare(core::Settings& settings, SpotMarket& spot) {
  settings.add("mtbf", spot.mtbf, "Mean time until one node is taken back.").required().within(1, 1e15);
  settings.add("notice", spot.notice, "A job that can write a checkpoint in this time loses no work.");
  settings.add("replacement", spot.replacement, "Until another is granted.").within(0, longest_run.value());
}

void declare(core::Settings& settings, Failures& failures) {
  settings.normalise = from_none;
  settings.add(
      "expected", failures.expected,
      "Without node_mtbf, gpu_mtbf or a trace, modelled jobs pay the expected cost of the node's own fault rates.");
  settings.add("node_mtbf", failures.node_mtbf, "Mean time between failures of one node.").within(1, 1e15);
  settings.add("gpu_mtbf", failures.gpu_mtbf, "Of one GPU. Its node is drained.").within(1, 1e15);
  settings
      .add("link_mtbf", failures.link_mtbf,
           "Of one cable. A node's drains the node, and one between switches thins the fabric.")
      .within(1, 1e15);
  settings
      .add("switch_mtbf", failures.switch_mtbf,
           "Of one switch. A leaf drains its nodes, and a higher one thins the fabric.")
      .within(1, 1e15);
  settings.add("trace", failures.trace, "Recorded node faults, repeated to cover the cluster and the run.");
  settings.add("trace_nodes", failures.trace_nodes, "That were watched, with those that never failed.")
      .within(1, topology::most_nodes)
      .by_default("those in the file");
  settings.add("detection", failures.detection, "From a fault until its job is stopped.").within(0, year.value());
  settings
      .add("restart", failures.restart,
           "From having nodes again until work goes on; also after preemption, a pause or resizing.")
      .within(0, year.value());
  settings.add("repair", failures.repair, "Of anything that fails at a rate.")
      .within(0, longest_run.value())
      .by_default("the host's for a node, and 4 h for a cable or a switch");
  settings
      .custom("spares",
              "Nodes beyond cluster.nodes that idle until one fails, and take its place at once. `auto` buys enough "
              "that a job seldom waits for a repair.",
              [&failures](core::Node& node, core::Reader&) {
                failures.stated_spares = parse_spares(core::Reader::text(node));
              })
      .by_default("auto");
  settings.add("slow", failures.slow, "Nodes that limp.");
  settings.add("spot", failures.spot, "Nodes that a cloud takes back.");
  settings.add("seed", failures.seed, "For the faults alone, in all pools.")
      .within(0, 9e15)
      .by_default("the scenario's");
}

}  // namespace racktwin::sim
