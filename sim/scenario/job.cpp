#include "sim/scenario/job.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <tuple>

#include "core/catalog.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "sim/scenario/job_kinds.hpp"
#include "workloads/trace/replay.hpp"

namespace racktwin::sim {
namespace {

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

/// A length given on the command line replaces the file's, in whatever unit.
void choose_length(Job& job, core::Node& written, Conflicts& found) {
  const std::array lengths{std::pair{"tokens", &job.tokens}, std::pair{"samples", &job.samples},
                           std::pair{"steps", &job.steps}};
  const auto is_override = [&](const auto& length) {
    return *length.second && written.nearest(length.first).where.file.starts_with("--set ");
  };
  const bool is_overridden = std::ranges::any_of(lengths, is_override);
  core::Names given;
  for (const auto& length : lengths) {
    if (*length.second && is_overridden && !is_override(length)) {
      length.second->reset();
      written.erase(length.first);
    }
    if (*length.second) given.emplace_back(length.first);
  }
  if (given.size() > 1)
    found.push_back({given.back(), fmt::format("give {} or {}, not both", given.front(), given.back())});
}

core::Names unused_keys(const Job& job) {
  core::Names unused;
  const auto unless = [&](bool used, const core::Names& keys) {
    if (!used) unused.insert(unused.end(), keys.begin(), keys.end());
  };
  const bool serves = job.kind == JobKind::serving;
  const bool trains = job.kind == JobKind::training && job.model;
  unless(job.kind == JobKind::training, {"trace", "duration"});
  unless(job.kind == JobKind::training && !job.duration, {"steps"});
  unless(trains || serves, {"model", "parallelism", "expert_imbalance", "sparsity"});
  unless(trains || serves || job.is_linpack(), {"software"});
  unless(trains || serves || job.kind == JobKind::hpl_mxp, {"precision"});
  unless(trains, {"tokens", "samples", "batch", "recompute", "attention", "lora", "input_rate", "sample_size",
                  "teacher", "gradients", "tuning"});
  unless(serves, {"requests", "round_trip", "max_batch", "max_wait", "weight_precision", "cache_precision",
                  "prefix_cache", "response_cache", "routing", "autoscale"});
  unless(job.is_linpack(), {"linpack"});
  unless(job.kind == JobKind::preparation, {"preparation"});
  unless(!job.trace_path.absolute.empty(), {"recorded_on"});
  return unused;
}

/// Keys that would do nothing are errors. Sections that the reader filled in by default have no line of their own.
void refuse_unused(const Job& job, core::Node& written, Conflicts& found) {
  for (const auto& key : unused_keys(job)) {
    if (is_written(written, key)) {
      found.push_back({key, key == "requests" ? "goes with a serving job; add `kind: serving`"
                                              : "has no effect on this kind of job; remove it"});
    } else {
      written.erase(key);
    }
  }
}

/// The default stack depends on the work, so it is put in before the section is read.
void choose_stack(core::Node& job) {
  const std::string kind = core::lower(job.text_of("kind"));
  const core::Node* model = job.find("model");
  const bool is_layered = model != nullptr && workloads::lists_layers(*model);
  std::string usual = kind.starts_with("hpl") ? "hpl" : is_layered ? "pytorch" : "";
  if (kind == "serving") usual = is_layered ? "tensorrt" : "tensorrt-llm";
  if (usual.empty()) return;
  core::Node* stack = job.find("software");
  if (stack == nullptr || stack->kind == core::Node::Kind::null) {
    job.put("software", core::Node::scalar(usual, job.where));
  } else if (stack->kind == core::Node::Kind::map && stack->find("preset") == nullptr &&
             stack->find("name") == nullptr) {
    stack->put("preset", core::Node::scalar(usual, job.where));
  }
}

}  // namespace

double Job::step_count() const { return is_one_step() ? 1 : steps_of(training); }

workloads::LinpackRun Job::linpack_run(const topology::Gpu& gpu) const {
  return workloads::plan_linpack(linpack.value_or(workloads::Linpack{}), *gpus, training.precision,
                                 gpu.memory - training.software.reserve);
}

double Job::steps_of(const workloads::Training& shaped) const {
  if (tokens) return std::ceil(static_cast<double>(*tokens) / shaped.tokens_per_step());
  if (samples) return std::ceil(static_cast<double>(*samples) / shaped.global_batch());
  return steps ? static_cast<double>(*steps) : default_steps;
}

void declare(core::Settings& settings, Job& job) {
  settings.add("name", job.name, "Shown in results, and can stand for the job's position in --set.")
      .by_default("job-N");
  settings.normalise = choose_stack;
  settings.add("kind", job.kind, "What the job does. Training also covers a trace and a known duration.");
  settings
      .add("model", job.model, "A catalog model, a Hugging Face config.json, sizes, or layers here or in a YAML file.")
      .from_catalog("models");
  settings.add("trace", job.trace_path,
               "In place of a model: a Chakra or PyTorch profiler trace, or a folder of ranks.");
  settings.add("recorded_on", job.recorded_on, "The node or GPU that the trace was recorded on.")
      .from_catalog("nodes")
      .by_default("the one that it names, else the cluster's");
  settings.add("duration", job.duration, "In place of a model: a known length, at training power.")
      .within(1e-6, (100 * year).value());
  settings.add("gpus", job.gpus, "GPUs that the job holds.").positive().by_default("all");
  settings.add("tokens", job.tokens, "Tokens to train on.").positive().thousands();
  settings.add("samples", job.samples, "Or samples: the epochs times the data set.").positive().thousands();
  settings.add("steps", job.steps, "Or optimizer steps to take.").positive().thousands().by_default("1000");
  settings.add("submit", job.submit, "After the start of the run. Jobs start in this order, when their GPUs are free.")
      .within(0, (100 * year).value());
  settings.add("placement", job.placement, "A policy, or a list of nodes.");
  declare(settings, job.training);
  settings.add("tuning", job.tuning, "A hyperparameter campaign, of which the rest of the job describes one trial.");
  declare(settings, job.serving);
  settings.add("linpack", job.linpack, "The sizes of an HPL or HPL-MxP run.");
  settings.add("preparation", job.preparation, "The data and rates of a preparation stage.");
  declare(settings, job.terms);
}

std::vector<core::Conflict> complete(Job& job, core::Node& written, const Cluster& cluster) {
  Conflicts found;
  const bool replays = !job.trace_path.absolute.empty();
  if (job.kind == JobKind::training && (job.model ? 1 : 0) + (replays ? 1 : 0) + (job.duration ? 1 : 0) != 1)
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
  if (job.kind == JobKind::serving) {
    complete_serving(job, written, cluster, found);
  } else if (job.is_linpack()) {
    complete_linpack(job, written, cluster, found);
  } else if (job.kind == JobKind::preparation) {
    complete_preparation(job, cluster, found);
  } else if (job.model) {
    complete_training(job, written, cluster, found);
  } else if (replays) {
    complete_replay(job, cluster, found);
  }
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
  if (job.serving.requests && job.serving.requests->recorded) {
    for (const auto& assumption : job.serving.requests->recorded->assumptions)
      found.push_back({"requests.trace", assumption});
  }
  if (!job.model) return found;
  const auto& layout = job.training.parallelism;
  const int domain = cluster.node.gpus * cluster.node.nvlink_domain;
  if (layout.tensor > domain) {
    found.push_back({"parallelism.tensor",
                     fmt::format("{} is more than the {} GPUs of an NVLink domain, so every layer waits for the fabric",
                                 layout.tensor, domain)});
  }
  if (job.kind != JobKind::training) return found;
  if (job.model->is_layered() && job.training.batch.sequence_length != workloads::Batch{}.sequence_length)
    found.push_back({"batch.sequence_length", "does nothing for listed layers, whose `input` is a sample's size"});
  if (job.model->is_layered() && layout.zero == 1)
    found.push_back(
        {"parallelism.zero", "does nothing for listed layers, which keep their optimizer state on every GPU"});
  if (job.model->is_layered() && job.training.attention == workloads::AttentionKernel::standard)
    found.push_back({"attention", "does nothing for listed layers, whose attention is always flash"});
  if (const int microbatches = job.training.microbatches();
      microbatches * job.training.virtual_stages() < 2 * (layout.pipeline - 1)) {
    found.push_back({"batch.global", fmt::format("{} cannot fill {} stages; raise it, or use virtual stages",
                                                 core::counted(microbatches, "micro-batch"), layout.pipeline)});
  }
  if (layout.zero == 0 && layout.shard_group) found.push_back({"parallelism.shard_group", "does nothing with zero: 0"});
  return found;
}

}  // namespace racktwin::sim
