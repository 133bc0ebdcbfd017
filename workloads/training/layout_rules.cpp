#include "workloads/training/layout_rules.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <tuple>

#include "core/arithmetic.hpp"
#include "core/text.hpp"

namespace racktwin::workloads {
namespace {

using Conflicts = std::vector<core::Conflict>;

constexpr double most_passes = 4e6;

/// The few of `valid` that are closest to `given`, in order.
std::string nearest(std::vector<int> valid, int given) {
  std::ranges::stable_sort(valid, {}, [&](int value) { return std::abs(std::log(1.0 * value / given)); });
  valid.resize(std::min<std::size_t>(valid.size(), 3));
  std::ranges::sort(valid);
  core::Names written;
  for (const int value : valid) written.push_back(std::to_string(value));
  return core::alternatives(written);
}

std::vector<int> tensor_sizes(const Training& job) {
  auto sizes = divisors(job.gpus);
  const LayerList layers = layers_of(job.model);
  std::erase_if(sizes, [&](int tensor) { return layers.indivisible_by(tensor).has_value(); });
  return sizes;
}

std::string layouts_that_divide(const Training& job) {
  const Parallelism& given = job.parallelism;
  std::vector<std::pair<double, std::string>> found;
  for (const int tensor : tensor_sizes(job)) {
    for (const int context : divisors(std::gcd(job.gpus / tensor, job.batch.sequence_length))) {
      for (const int pipeline : divisors(job.gpus / tensor / context)) {
        const int data = job.gpus / tensor / context / pipeline;
        if (pipeline > job.model.layers) continue;
        const double distance = std::abs(std::log(1.0 * tensor / given.tensor)) +
                                2 * std::abs(std::log(1.0 * context / given.context)) +
                                std::abs(std::log(1.0 * pipeline / given.pipeline));
        found.emplace_back(distance + (job.batch.global.value_or(data) % data == 0 ? 0 : 1),
                           fmt::format("{{tensor: {}, pipeline: {}, context: {}}}", tensor, pipeline, context));
      }
    }
  }
  std::ranges::sort(found);
  core::Names best;
  for (std::size_t i = 0; i < std::min<std::size_t>(found.size(), 3); ++i) best.push_back(found[i].second);
  return core::alternatives(best);
}

void check_model_split(const Training& job, Conflicts& found) {
  const auto& [model, layout] = std::tie(job.model, job.parallelism);
  if (const auto whole = layers_of(model).indivisible_by(layout.tensor)) {
    found.push_back({"parallelism.tensor", fmt::format("{} does not divide the model's {}; try {}", layout.tensor,
                                                       *whole, nearest(tensor_sizes(job), layout.tensor))});
  }
  if (job.batch.sequence_length % layout.context != 0) {
    found.push_back({"parallelism.context", fmt::format("{} does not divide the sequence length {}; try {}",
                                                        layout.context, job.batch.sequence_length,
                                                        nearest(divisors(job.batch.sequence_length), layout.context))});
  }
  // The embedding and the loss can each have a stage to themselves.
  if (layout.pipeline > model.layers + 2) {
    found.push_back({"parallelism.pipeline", fmt::format("{} stages are more than the {} layers; use at most that many",
                                                         layout.pipeline, model.layers)});
  } else if (const int most = core::divide_up(model.layers + 2, layout.pipeline); job.virtual_stages() > most) {
    found.push_back({"parallelism.virtual_stages",
                     fmt::format("{} chunks on each of {} stages are more than the {} layers; use at most {}",
                                 layout.virtual_stages, layout.pipeline, model.layers,
                                 std::max(1, model.layers / layout.pipeline))});
  }
  if (layout.schedule == Schedule::interleaved && layout.virtual_stages == 1 && layout.pipeline > 1) {
    found.push_back(
        {"parallelism.schedule", "interleaving needs several chunks on each stage; set virtual_stages to 2 or more"});
  }
  const auto& listed = layout.stage_layers;
  if (!listed.empty() && (core::count_of(listed) != layout.pipeline ||
                          std::accumulate(listed.begin(), listed.end(), 0LL) != model.layers)) {
    found.push_back({"parallelism.stage_layers",
                     fmt::format("give {} counts that sum to the {} layers", layout.pipeline, model.layers)});
  }
}

void check_experts(const Training& job, Conflicts& found) {
  const int expert = job.parallelism.expert;
  if (job.model.experts == 0) {
    if (expert > 1 && !job.has_experts())
      found.push_back({"parallelism.expert", "the model has no experts; set it to 1"});
  } else if (job.stage_gpus() % job.expert_tensor() != 0) {
    found.push_back({"parallelism.expert_tensor",
                     fmt::format("{} does not divide a stage's {} GPUs; try {}", job.expert_tensor(), job.stage_gpus(),
                                 nearest(divisors(job.stage_gpus()), job.expert_tensor()))});
  } else if (const int room = std::gcd(job.model.experts, job.stage_gpus() / job.expert_tensor()); room % expert != 0) {
    found.push_back({"parallelism.expert",
                     fmt::format("{} does not divide both the {} experts and a stage's {} GPUs; try {}", expert,
                                 job.model.experts, job.stage_gpus(), nearest(divisors(room), expert))});
  }
}

void check_batch(const Training& job, Conflicts& found) {
  const int data = job.data_parallel();
  const int global = job.global_batch();
  const char* items = job.model.is_layered() ? "samples" : "sequences";
  const long long round = 1LL * data * job.batch.micro;
  if (job.parallelism.data.value_or(data) != data) {
    found.push_back(
        {"parallelism.data",
         fmt::format("the other axes leave {} of the {} GPUs; write that or leave it out", data, job.gpus)});
  }
  if (job.replicas() % job.parallelism.shard_group.value_or(1) != 0) {
    found.push_back({"parallelism.shard_group",
                     fmt::format("{} does not divide the {} replicas; try {}", *job.parallelism.shard_group,
                                 job.replicas(), nearest(divisors(job.replicas()), *job.parallelism.shard_group))});
  }
  if (global % data != 0) {
    const long long below = global / round * round;
    found.push_back(
        {"batch.global", fmt::format("{} {} do not divide among {} data-parallel replicas; try {}{}", global, items,
                                     data, below > 0 ? fmt::format("{} or ", below) : "", below + round)});
  } else if (global % round != 0) {
    found.push_back(
        {"batch.micro", fmt::format("{} does not divide a replica's {} {}; try {}", job.batch.micro, global / data,
                                    items, nearest(divisors(global / data), job.batch.micro))});
  } else if (1.0 * job.microbatches() * job.parallelism.pipeline * job.virtual_stages() *
                 (job.reshards(2) ? job.model.layers : 4) >
             most_passes) {
    found.push_back(
        {"batch.global", fmt::format("{} micro-batches a step are past the limit of what is simulated; lower "
                                     "batch.global or raise batch.micro",
                                     job.microbatches())});
  }
}

void check_listed_layers(const Training& job, Conflicts& found) {
  const Parallelism& layout = job.parallelism;
  for (const auto& [key, degree] : {std::pair{"tensor", layout.tensor},
                                    {"pipeline", layout.pipeline},
                                    {"context", layout.context},
                                    {"expert", layout.expert},
                                    {"zero", layout.zero}}) {
    if (degree > 1)
      found.push_back({fmt::format("parallelism.{}", key),
                       "listed layers are copied to every GPU, and only their tables are sharded; remove it"});
  }
  if (job.recompute != Recompute::none) found.push_back({"recompute", "works on transformers only; remove it"});
  if (job.lora) found.push_back({"lora", "works on transformers only; remove it"});
  if (job.offload) found.push_back({"offload", "works on transformers only; remove it"});
  if (job.optimizer != Optimizer::adam) found.push_back({"optimizer", "works on transformers only; remove it"});
  if (job.attention_precision) found.push_back({"attention_precision", "works on transformers only; remove it"});
  if (job.is_narrow()) found.push_back({"precision", "listed layers train in 16 or 32 bits; choose bf16"});
}

void check_gradient_sync(const Training& job, Conflicts& found) {
  const GradientSync& sync = *job.gradients;
  if (job.parallelism.zero > 0 && !job.model.is_layered())
    found.push_back({"gradients", "needs every replica to hold all its weights and state; set parallelism.zero to 0"});
  if (job.model.experts > 0) found.push_back({"gradients", "does not cover experts; remove it"});
  if (sync.cycle && sync.method != SyncMethod::horovod)
    found.push_back({"gradients.cycle", "goes with method: horovod; remove it"});
  if (sync.servers && sync.method != SyncMethod::parameter_server)
    found.push_back({"gradients.servers", "goes with method: parameter-server; remove it"});
}

void check_dualpipe(const Training& job, Conflicts& found) {
  const int stages = job.parallelism.pipeline;
  if (stages % 2 != 0) found.push_back({"parallelism.pipeline", "dualpipe pairs the stages; give an even number"});
  if (job.virtual_stages() > 1) found.push_back({"parallelism.virtual_stages", "dualpipe has none; remove it"});
  if (job.gradients) found.push_back({"gradients", "does not cover dualpipe; remove it"});
  if (job.microbatches() % 2 == 0 && job.microbatches() >= 2 * stages) return;
  found.push_back(
      {"batch.global", fmt::format("dualpipe needs an even number of micro-batches, and at least {}; this gives {}",
                                   2 * stages, job.microbatches())});
}

void check_teacher(const Training& job, Conflicts& found) {
  const Model& teacher = *job.teacher;
  if (teacher.is_layered() != job.model.is_layered()) {
    found.push_back(
        {"teacher", "a transformer teaches a transformer, and listed layers teach listed layers; choose another"});
  } else if (found.empty()) {
    for (const auto& [key, message] : conflicts(job.of_teacher()))
      found.push_back({key, "for the teacher, " + message});
  }
}

}  // namespace

std::vector<int> divisors(int number) {
  std::vector<int> found;
  for (int divisor = 1; divisor <= number / divisor; ++divisor) {
    if (number % divisor != 0) continue;
    found.push_back(divisor);
    if (divisor != number / divisor) found.push_back(number / divisor);
  }
  std::ranges::sort(found);
  return found;
}

std::vector<core::Conflict> split_conflicts(const Training& training) {
  Conflicts found;
  (training.model.is_layered() ? check_listed_layers : check_model_split)(training, found);
  if (training.model.is_layered() && !found.empty()) return found;
  const Parallelism& layout = training.parallelism;
  if (const int replica = layout.tensor * layout.pipeline * layout.context; training.gpus % replica != 0) {
    found.push_back({"parallelism",
                     fmt::format("tensor x pipeline x context is {}, which does not divide the job's {} GPUs; try {}",
                                 replica, training.gpus, layouts_that_divide(training))});
    return found;
  }
  check_experts(training, found);
  return found;
}

std::vector<core::Conflict> batch_conflicts(const Training& training) {
  Conflicts found;
  if (training.parallelism.attention_data > 1)
    found.push_back({"parallelism.attention_data", "applies to serving only; remove it"});
  check_batch(training, found);
  if (training.directions() > 1) check_dualpipe(training, found);
  const Precision attention = training.attention_precision.value_or(training.base_precision());
  if (attention != training.base_precision() &&
      (topology::element_of(attention) != Precision::fp8 || training.attention == AttentionKernel::standard)) {
    found.push_back({"attention_precision", "can only be fp8, with flash attention; correct or remove it"});
  }
  if (training.gradients) check_gradient_sync(training, found);
  return found;
}

std::vector<core::Conflict> conflicts(const Training& training) {
  Conflicts found = split_conflicts(training);
  if (training.gpus % (training.parallelism.tensor * training.parallelism.pipeline * training.parallelism.context) != 0)
    return found;

  std::ranges::move(batch_conflicts(training), std::back_inserter(found));
  if (training.teacher) check_teacher(training, found);
  return found;
}

}  // namespace racktwin::workloads
