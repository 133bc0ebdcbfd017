#include "sim/kinds/serving/capacity.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "core/arithmetic.hpp"
#include "sim/kinds/serving/fleet.hpp"

namespace racktwin::sim {
namespace {

/// So many that filling and draining the batch take a small part of the burst.
constexpr double batches_in_a_burst = 24;
constexpr double least_burst = 200;
constexpr double most_burst = 20'000;

double cached_length(const Service& service, const workloads::Request& request) {
  return request.input + service.output_of(request);
}

/// The requests that one replica runs at a time.
double fullest_batch(const Service& service) {
  const workloads::Inference& model = service.model;
  if (!model.generates()) return model.max_batch();

  double tokens = 0;
  for (const auto& request : service.records.log.requests) tokens += cached_length(service, request);
  const double cached = service.cache_tokens / model.held(tokens / core::count_of(service.records.log.requests));
  return model.stages() * std::clamp<double>(cached, 1, model.max_batch());
}

/// A trace's requests again and again, all at once. The repeats share no prompt with the first.
workloads::RequestLog repeated(const workloads::RequestLog& log, int count) {
  workloads::RequestLog burst = log;
  burst.requests.resize(count);
  for (std::size_t index = 0; index < burst.requests.size(); ++index) {
    workloads::Request& request = burst.requests[index] = log.requests[index % log.requests.size()];
    request.arrival = {};
    if (index >= log.requests.size()) request.blocks = 0;
  }
  return burst;
}

/// Requests like the job's own that keep a replica full. Conversations come from just enough clients, since a crowd
/// would push each other's turns out of the cache.
workloads::Arrivals burst_of(const Service& service) {
  const double batch = fullest_batch(service);
  const double most = most_burst * service.model.attention_ranks();
  const int count = static_cast<int>(std::clamp(batches_in_a_burst * batch, least_burst, most));

  workloads::Arrivals burst = *service.options.requests;
  burst.count = count;
  burst.rate.reset();
  burst.duration.reset();
  burst.daily.reset();
  burst.think_time = {};
  if (burst.turns > 1) burst.clients = static_cast<int>(batch);
  if (burst.recorded) burst.recorded = std::make_shared<workloads::RequestLog>(repeated(service.records.log, count));
  return burst;
}

/// Each GPU has its share of its node's memory and of its way to the storage, and reads its own part of a block.
void size_offload(Service& service, const topology::Node& node) {
  const workloads::Inference& model = service.model;
  const workloads::CacheOffload& offload = *service.options.cache_offload;
  const Bytes on_a_gpu = model.cache_per_token() * service.records.log.block_tokens;
  const Bytes through_all_stages = on_a_gpu * model.stages();
  const Bytes whole = on_a_gpu * model.replica_gpus() / model.attention_ranks();

  service.host = {std::floor(offload.host / node.gpus / through_all_stages) * model.attention_ranks(),
                  through_all_stages / node.pcie_bandwidth};
  service.storage = {std::floor(offload.storage / whole),
                     through_all_stages / std::min(node.pcie_bandwidth, offload.storage_bandwidth / node.gpus)};
}

}  // namespace

workloads::RequestLog requests_for(const workloads::Inference& model, const workloads::Arrivals& arrivals,
                                   std::uint64_t seed) {
  workloads::RequestLog log = workloads::make_requests(arrivals, seed);
  for (workloads::Request& request : log.requests) {
    if (!model.generates()) request.output = 1;
    if (model.model().is_layered()) request.input = 1;
  }
  return log;
}

void size_cache(Service& service, const StepSetup& setup) {
  const workloads::Inference& model = service.model;
  ServingMemory& memory = service.served.memory;
  memory.capacity = setup.gpu.memory;
  memory.weights = model.weights();
  memory.workspace = model.workspace() + setup.software.reserve;
  double longest = 0;
  for (const auto& request : service.records.log.requests) longest = std::max(longest, cached_length(service, request));
  longest = model.held(longest);

  memory.least = model.least_memory(model.stages() * longest * model.cache_per_token());
  if (!model.generates()) return;

  const double on_a_rank = std::max(0.0, std::floor(model.cache_room(setup.gpu.memory) / model.cache_per_token()));
  service.served.cache_tokens = on_a_rank * model.attention_ranks();
  service.cache_tokens = std::max(longest, on_a_rank / model.stages()) * model.attention_ranks();
  if (service.options.cache_offload) size_offload(service, setup.network.cluster.node);
}

Frequency saturated_rate(const Service& service, const StepSetup& setup, int program) {
  workloads::Serving options = service.options;
  options.requests = burst_of(service);
  options.autoscale.reset();
  options.response_cache = 0;
  options.round_trip = {};
  const workloads::RequestLog burst = requests_for(service.model, *options.requests, setup.seed);

  Prices prices(setup);
  RequestRecords records{burst, std::vector<RequestRecords::Times>(burst.requests.size())};
  Service probe{options,     service.stack, service.model, records, PassCosts(service.model, setup, prices, program),
                service.part};
  size_cache(probe, setup);
  const Seconds taken = Fleet(probe, 1, setup.seed).run();
  return Frequency(1.0 * service.model.replicas() * core::count_of(burst.requests) / taken.value());
}

}  // namespace racktwin::sim
