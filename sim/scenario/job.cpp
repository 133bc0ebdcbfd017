#include "sim/scenario/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>

#include "core/catalog.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "workloads/layout_rules.hpp"
#include "workloads/trace/replay.hpp"

namespace racktwin::sim {
namespace {

using Conflicts = std::vector<core::Conflict>;
using topology::Cluster;

constexpr double default_steps = 1000;

/// The catalog GPU with the most of its `device_names` in the name that the driver gave, all of which must be there.
std::string recognise(const std::string& device) {
  std::string best;
  std::size_t most = 0;
  for (const auto& name : core::catalog::names("gpus")) {
    const auto parts = core::from_catalog<topology::Gpu>("gpus", name).device_names;
    const auto is_in_name = [&](const std::string& part) {
      return core::contains(core::lower(device), core::lower(part));
    };
    if (parts.size() <= most || !std::ranges::all_of(parts, is_in_name)) continue;
    best = name;
    most = parts.size();
  }
  return best;
}

void complete_replay(Job& job, const Cluster& cluster, Conflicts& found) {
  try {
    job.trace = std::make_shared<workloads::Trace>(workloads::read_trace(job.trace_path.absolute));
    const std::string& device = job.trace->ranks.front().device;
    if (!job.recorded_on && !device.empty()) {
      const std::string gpu = recognise(device);
      if (gpu.empty())
        throw core::ValueError(
            fmt::format("it was recorded on '{}', which is not in the catalog; set recorded_on", device));
      job.recorded_on = core::from_catalog<topology::Node>("nodes", gpu);
    }
    std::ignore =
        workloads::lower_trace(*job.trace, *job.gpus, job.recorded_on.value_or(cluster.node).gpu, cluster.node.gpu);
  } catch (const std::runtime_error& error) {
    found.push_back({"trace", error.what()});
  }
}

void complete_training(Job& job, const Cluster& cluster, Conflicts& found) {
  workloads::Training& training = job.training;
  training.model = workloads::completed(*job.model);
  const auto& gpu = cluster.node.gpu;
  for (const auto precision : {training.precision, training.base_precision()}) {
    if (gpu.peak.of(precision) >= FlopRate(1e3)) continue;
    found.push_back({"precision", fmt::format("{} has no {}; choose {}", gpu.name, core::name_of(precision),
                                              gpu.peak.bf16 > FlopRate{}   ? "bf16"
                                              : gpu.peak.fp16 > FlopRate{} ? "fp16"
                                                                           : "fp32")});
    break;
  }
  const auto of_model = workloads::conflicts(training.model);
  for (const auto& [key, message] : of_model) found.push_back({"model." + key, message});
  if (!of_model.empty()) return;
  for (const auto& conflict : workloads::conflicts(training)) found.push_back(conflict);
  if (training.sample_size == Bytes{}) return;
  // The replicas that start on one node share its disk.
  const int readers = std::max(1, std::min(cluster.node.gpus, training.stage_gpus()) /
                                      (training.parallelism.tensor * training.parallelism.context));
  const Frequency from_disk = cluster.node.host.disk_bandwidth / training.sample_size / readers;
  training.input_rate = std::min(training.input_rate.value_or(from_disk), from_disk);
}

/// A length given on the command line replaces the file's, whether in tokens or in steps.
void choose_length(Job& job, core::Node& written, Conflicts& found) {
  if (!job.tokens || !job.steps) return;
  const auto is_override = [&](const char* key) { return written.nearest(key).where.file.starts_with("--set "); };
  if (is_override("tokens") == is_override("steps")) {
    found.push_back({"steps", "give tokens or steps, not both"});
  } else if (is_override("steps")) {
    job.tokens.reset();
    written.erase("tokens");
  } else {
    job.steps.reset();
    written.erase("steps");
  }
}

/// Keys that would do nothing are errors. Sections that the reader filled in by default have no line of their own.
void refuse_unused(const Job& job, core::Node& written, Conflicts& found) {
  core::Names unused;
  if (!job.model)
    unused = {"tokens",    "software", "parallelism",      "batch",      "precision",  "recompute",
              "attention", "lora",     "expert_imbalance", "input_rate", "sample_size"};
  if (job.trace_path.absolute.empty()) unused.emplace_back("recorded_on");
  if (job.duration && job.steps) unused.emplace_back("steps");
  for (const auto& key : unused) {
    const core::Node* node = written.find(key);
    if (node == nullptr || node->kind == core::Node::Kind::null) continue;
    if (node->is_default) {
      written.erase(key);
    } else {
      found.push_back({key, "has no effect on this kind of job; remove it"});
    }
  }
}

}  // namespace

double Job::step_count() const {
  if (tokens) return std::ceil(static_cast<double>(*tokens) / training.tokens_per_step());
  return steps ? static_cast<double>(*steps) : default_steps;
}

void declare(core::Settings& settings, Job& job) {
  settings.add("name", job.name, "Shown in results, and can stand for the job's position in --set.")
      .by_default("job-N");
  settings.add("model", job.model, "A catalog model, a Hugging Face config.json, or sizes.").from_catalog("models");
  settings.add("trace", job.trace_path,
               "In place of a model: a Chakra or PyTorch profiler trace, or a folder of ranks.");
  settings.add("recorded_on", job.recorded_on, "The node or GPU that the trace was recorded on.")
      .from_catalog("nodes")
      .by_default("the one that it names, else the cluster's");
  settings.add("duration", job.duration, "In place of a model: a known length, at training power.")
      .within(1e-6, (100 * year).value());
  settings.add("gpus", job.gpus, "GPUs that the job holds.").positive().by_default("all");
  settings.add("tokens", job.tokens, "Tokens to train on.").positive().thousands();
  settings.add("steps", job.steps, "Or optimizer steps to take.").positive().thousands().by_default("1000");
  settings.add("submit", job.submit, "After the start of the run. Jobs start in this order, when their GPUs are free.")
      .within(0, (100 * year).value());
  settings.add("placement", job.placement, "A policy, or a list of nodes.");
  declare(settings, job.training);
  declare(settings, job.terms);
}

std::vector<core::Conflict> complete(Job& job, core::Node& written, const Cluster& cluster) {
  Conflicts found;
  const bool replays = !job.trace_path.absolute.empty();
  if ((job.model ? 1 : 0) + (replays ? 1 : 0) + (job.duration ? 1 : 0) != 1)
    return {{"", "give exactly one of model, trace and duration"}};
  choose_length(job, written, found);
  refuse_unused(job, written, found);
  job.training.gpus = *(job.gpus = job.gpus.value_or(cluster.gpus()));
  if (*job.gpus > cluster.gpus()) {
    const int needed = (*job.gpus + cluster.node.gpus - 1) / cluster.node.gpus;
    found.push_back({"gpus", fmt::format("{} is more than the cluster's {}; lower it, or set cluster.nodes to {}",
                                         *job.gpus, cluster.gpus(), needed)});
    return found;
  }
  try {
    if (place(*job.gpus, job.placement, cluster, {}, 0).empty()) {
      found.push_back(
          {"placement",
           fmt::format("leaves room for fewer than the job's {} GPUs; list more nodes or lower gpus", *job.gpus)});
    }
  } catch (const core::ValueError& error) {
    found.push_back({"placement", error.what()});
  }
  if (job.model) complete_training(job, cluster, found);
  if (replays) complete_replay(job, cluster, found);
  return found;
}

std::vector<core::Conflict> doubts(const Job& job, const Cluster& cluster) {
  Conflicts found;
  if (job.trace) {
    for (const auto& warning : job.trace->ranks.front().warnings) found.push_back({"trace", warning});
    if (!job.trace->has_every_rank())
      found.push_back(
          {"trace", fmt::format("not all {} ranks are there, so the first stands for each", job.trace->world)});
  }
  if (!job.model) return found;
  const auto& layout = job.training.parallelism;
  const int domain = cluster.node.gpus * cluster.node.nvlink_domain;
  if (layout.tensor > domain) {
    found.push_back({"parallelism.tensor",
                     fmt::format("{} is more than the {} GPUs of an NVLink domain, so every layer waits for the fabric",
                                 layout.tensor, domain)});
  }
  if (const int microbatches = job.training.microbatches();
      microbatches * job.training.virtual_stages() < 2 * (layout.pipeline - 1)) {
    found.push_back({"batch.global", fmt::format("{} cannot fill {} stages; raise it, or use virtual stages",
                                                 core::counted(microbatches, "micro-batch"), layout.pipeline)});
  }
  if (layout.zero == 0 && layout.shard_group) found.push_back({"parallelism.shard_group", "does nothing with zero: 0"});
  return found;
}

}  // namespace racktwin::sim
