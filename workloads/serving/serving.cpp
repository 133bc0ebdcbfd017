#include "workloads/serving/serving.hpp"

#include <cmath>

namespace racktwin::workloads {

double Speculation::tokens_a_pass() const {
  return acceptance < 1 ? (1 - std::pow(acceptance, tokens + 1)) / (1 - acceptance) : tokens + 1;
}

void declare(core::Settings& settings, WorkerLayout& layout) {
  settings.add("tensor", layout.tensor, "GPUs that split each layer.").within(1, 1024);
  settings
      .add("attention_data", layout.attention_data,
           "Tensor groups, each with its own requests, that share the experts.")
      .within(1, 4096);
  settings.add("pipeline", layout.pipeline, "Pipeline stages.").within(1, 1024);
  settings.add("expert", layout.expert, "Groups of experts that a stage's GPUs are dealt into.").within(1, 65536);
}

void declare(core::Settings& settings, PrefillWorkers& prefill) {
  settings.add("gpus", prefill.gpus, "Of the job's GPUs, whose rest write the answers; or of `pool`.")
      .positive()
      .required();
  settings.add("parallelism", prefill.parallelism, "Of each of these workers.");
  settings.add("pool", prefill.pool, "Another pool, whose GPUs they take beside the job's.");
}

void declare(core::Settings& settings, CacheOffload& offload) {
  settings.add("host", offload.host, "Of each node's memory. It is read over PCIe.");
  settings.add("storage", offload.storage, "Shared by all replicas.");
  settings.add("storage_bandwidth", offload.storage_bandwidth, "At which one node reads that.").positive();
}

void declare(core::Settings& settings, Speculation& speculation) {
  settings.add("tokens", speculation.tokens, "Drafted for each sequence in each pass.").within(1, 16);
  settings.add("acceptance", speculation.acceptance, "The chance that a draft stands, if those before it do.")
      .within(0, 1);
}

void declare(core::Settings& settings, Autoscale& autoscale) {
  settings.add("min", autoscale.least, "Replicas that always run. The most is what the job's GPUs hold.");
  settings.add("target", autoscale.target, "Requests in flight that each replica should have.").within(0.01, 1e6);
  settings.add("every", autoscale.every, "How often it decides, from the mean load since the last time.")
      .within(1, day.value());
  settings.add("cooldown", autoscale.cooldown, "Replicas stop when they have not been wanted for so long.")
      .within(0, day.value());
  settings.add("cold_start", autoscale.cold_start, "From the decision until a replica takes requests.")
      .within(0, day.value())
      .by_default("the stack's start, and reading the weights from the node's disk");
}

void declare(core::Settings& settings, Serving& serving) {
  settings.add("requests", serving.requests, "Serving: what arrives.");
  settings
      .add("round_trip", serving.round_trip,
           "Serving: between the users and this site. It adds to each request's latency.")
      .within(0, 3600);
  settings.add("max_batch", serving.max_batch, "Serving: most requests in one pass.")
      .within(1, 1e6)
      .by_default("the stack's for a language model, else 64");
  settings.add("max_wait", serving.max_wait, "Serving a model that writes no text: how long a batch waits to fill.")
      .within(0, 3600);
  settings.add("weight_precision", serving.weight_precision, "Serving: a narrower format for the weights alone.")
      .by_default("precision");
  settings.add("cache_precision", serving.cache_precision, "Serving: the format of cached keys and values.")
      .by_default("precision, and at least 8 bits");
  settings.add("prefix_cache", serving.prefix_cache,
               "Serving: keep the keys and values of prompts' beginnings for later requests.");
  settings.add("cache_offload", serving.cache_offload, "Serving: also keep them in the hosts' memory or on storage.");
  settings.add("response_cache", serving.response_cache,
               "Serving: answers kept in front of the replicas, for prompts that repeat.");
  settings.add("routing", serving.routing, "Serving: `prefix` prefers the replica that last saw most of the prompt.");
  settings.add("autoscale", serving.autoscale, "Serving: start and stop replicas with the load.");
  settings.add("prefill", serving.prefill, "Serving: separate workers for the prompts.");
  settings.add("speculative", serving.speculative,
               "Serving: a head of one layer drafts tokens, as in multi-token prediction and EAGLE.");
  settings
      .add("redundant_experts", serving.redundant_experts,
           "Serving: further copies of popular experts in each layer of the workers that write answers.")
      .within(0, 65536);
}

}  // namespace racktwin::workloads
