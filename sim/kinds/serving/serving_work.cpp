#include "sim/kinds/serving/serving_work.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/spoken.hpp"
#include "sim/kinds/serving/request_checks.hpp"
#include "sim/kinds/serving/serving_run.hpp"
#include "workloads/serving/inference.hpp"
#include "workloads/serving/workers.hpp"

namespace racktwin::sim {

std::string ServingWork::usual_stack(const core::Node& written) const {
  const core::Node* model = written.find("model");
  return model != nullptr && workloads::lists_layers(*model) ? "tensorrt" : "tensorrt-llm";
}

core::Names ServingWork::shared_keys(const std::string& /*word*/) const {
  return {"model", "software", "parallelism", "precision", "expert_imbalance", "sparsity"};
}

/// A GPU that lacks the checkpoint's format still holds its weights so, and widens them for each product.
void ServingWork::serve_as_stored(Completion& job) {
  const topology::Gpu& gpu = job.cluster.node.gpu;
  const workloads::Model& model = training.model;
  const workloads::Quantization& stored = *model.quantized;
  if (!stored.bits || (stored.experts_only && model.experts == 0)) {
    job.refuse("model",
               "its quantization_config mixes formats or is not known; give the job a `precision`, and a "
               "`weight_precision` if that differs");
    return;
  }

  const topology::Precision wide = gpu.peak.bf16 > FlopRate{} ? topology::Precision::bf16 : topology::Precision::fp16;
  const bool has_format = stored.products && gpu.peak.of(*stored.products) > FlopRate{} && !stored.experts_only;
  training.precision = has_format && !serving_.weight_precision ? *stored.products : wide;
  if (!serving_.cache_precision) serving_.cache_precision = stored.cache.value_or(wide);
  if (serving_.weight_precision) return;

  serving_.checkpoint_width = Bytes(*stored.bits / 8);
  serving_.only_experts_are_narrow = stored.experts_only;
}

void ServingWork::check_replicas(Completion& job) const {
  job.refuse_written("parallelism.",
                     {"zero", "sequence", "schedule", "shard_group", "order", "stage_layers", "expert_tensor"},
                     "applies to training only");
  job.refuse_written("software.", {"dispatcher", "cuda_graphs", "expert_overlap"}, "applies to training only");
  const auto& layout = training.parallelism;
  if (layout.context > 1) job.refuse("parallelism.context", "applies to training only; remove it");
  if (layout.virtual_stages > 1) job.refuse("parallelism.virtual_stages", "applies to training only; remove it");

  if (serving_.prefill && !annex() && serving_.prefill->gpus >= training.gpus) {
    return job.refuse("prefill.gpus",
                      fmt::format("leaves none of the job's {} GPUs to write the answers; give fewer", training.gpus));
  }
  const workloads::Workers answering = workloads::answering_workers(training, serving_);
  for (const auto& [key, message] : conflicts(answering)) job.refuse(key, message);
  if (const auto prefill = workloads::prefill_workers(training, serving_)) {
    for (const auto& [key, message] : conflicts(*prefill))
      job.refuse(key.starts_with("parallelism") ? "prefill." + key : key, message);
  }
  if (!job.found.empty()) return;

  const int replicas = answering.job.gpus / replica_gpus();
  if (layout.data.value_or(replicas) != replicas)
    job.refuse("parallelism.data",
               fmt::format("the job's GPUs hold {}; write that or leave it out", core::counted(replicas, "replica")));
  if (serving_.autoscale && serving_.autoscale->least > replicas)
    job.refuse("autoscale.min",
               fmt::format("the job's GPUs hold {}; give at most that", core::counted(replicas, "replica")));
}

void ServingWork::check_features(Completion& job) const {
  if (training.model.generates()) {
    job.refuse_written("", {"max_wait"},
                       "a language model's batch is never waited for, since requests join it as they come");
  } else {
    job.refuse_written("", {"cache_precision", "prefix_cache", "cache_offload", "routing", "prefill", "speculative"},
                       "this model caches no keys and values");
  }
  if (serving_.weight_precision && topology::width(*serving_.weight_precision) > topology::width(training.precision))
    job.refuse("weight_precision", "is wider than precision; choose a narrower one, or remove it");
  if (serving_.redundant_experts > 0 && training.parallelism.expert == 1)
    job.refuse("redundant_experts", "even out the load of expert groups; raise parallelism.expert, or remove them");
  if (serving_.cache_offload && (!serving_.prefix_cache || !workloads::Inference(training, serving_).keeps_prefixes()))
    job.refuse("cache_offload", "holds the blocks of the prefix cache, and this job or its model has none; remove it");
  if (serving_.prefill && serving_.autoscale)
    job.refuse("autoscale", "starts and stops workers of one kind only; remove it or `prefill`");
  if (serving_.speculative && serving_.speculative->tokens >= training.software.serving.max_tokens)
    job.refuse("speculative.tokens", "do not fit in one pass; raise software.serving.max_tokens");
}

void ServingWork::complete(Completion& job) {
  if (!job.shared.model) job.refuse("model", "is missing; name the model to serve");
  if (!serving_.requests)
    job.refuse("requests",
               "is missing; add it, as in {count: 1000, rate: 20/s, input_tokens: 1000, output_tokens: 200}");
  if (!job.shared.model || !serving_.requests) return;

  take_model(job);
  training.software.serving.settle_limits(job.cluster.node.gpu.name, job.cluster.node.gpu.memory);
  if (training.model.quantized && !job.has("precision") && workloads::conflicts(training.model).empty())
    serve_as_stored(job);
  if (!check_model(job)) return;
  training.parallelism.zero = 0;
  check_replicas(job);
  check_features(job);

  if (serving_.autoscale && !serving_.autoscale->cold_start) {
    const topology::Node& node = job.cluster.node;
    const Bytes read = workloads::Inference(training, serving_).weights() * std::min(node.gpus, replica_gpus());
    serving_.autoscale->cold_start = training.software.serving.start_time + read / node.host.disk_bandwidth;
  }
  complete_requests(*serving_.requests, training, job);
}

workloads::WorkerLayout ServingWork::own_layout() const {
  const workloads::Parallelism& layout = training.parallelism;
  if (is_annex_) return serving_.prefill->parallelism;
  return {layout.tensor, layout.attention_data, layout.pipeline, layout.expert};
}

std::optional<Annex> ServingWork::annex() const {
  if (!serving_.prefill || serving_.prefill->pool.empty()) return std::nullopt;
  return Annex{"prefill", serving_.prefill->pool, serving_.prefill->gpus};
}

std::vector<core::Conflict> ServingWork::join(const Grounds& other, bool is_annex) {
  other_pool_ = std::make_shared<Grounds>(other);
  is_annex_ = is_annex;
  if (other.cluster.node.nics == 0)
    return {{"prefill.pool", "the caches leave by the NICs; give both pools' nodes some"}};
  if (other.gpu.peak.of(training.precision) > FlopRate{}) return {};
  return {{"prefill.pool", fmt::format("{} has no {}; give the job a precision that both pools have", other.gpu.name,
                                       core::name_of(training.precision))}};
}

/// The job and its annex each simulate the whole, with the other alone in its pool, and keep their own part.
StepOutcome ServingWork::simulate(const Venue& venue, const std::vector<int>& placement) const {
  if (!other_pool_) return serve(training, serving_, venue, placement);

  ServingWork other = *this;
  other.is_annex_ = !is_annex_;
  Placement wanted;
  other.group(wanted);
  const int gpus = is_annex_ ? training.gpus : serving_.prefill->gpus;
  const std::vector<int> placed = place(gpus, wanted, other_pool_->cluster, {}, venue.seed);

  const Background alone;
  const Venue there{
      other_pool_->cluster, other_pool_->collectives, alone, other_pool_->gpu, venue.fidelity, venue.seed, false,
      other_pool_->outages};
  if (is_annex_) return serve_across_pools(training, serving_, {there, placed}, {venue, placement}).annex;
  return serve_across_pools(training, serving_, {venue, placement}, {there, placed}).own;
}

void ServingWork::group(Placement& placement) const {
  const workloads::WorkerLayout layout = own_layout();
  placement.tensor_group = layout.tensor;
  placement.widest_group = layout.tensor * layout.attention_data;
}

}  // namespace racktwin::sim
