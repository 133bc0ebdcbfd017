#include "sim/kinds/serving/pass_costs.hpp"

#include <algorithm>
#include <bit>
#include <utility>
#include <variant>
#include <vector>

#include "core/arithmetic.hpp"
#include "power/gpu_power.hpp"

namespace racktwin::sim {
namespace {

using workloads::Activity;
using workloads::Inference;

/// To six binary digits, so that the pairs of sizes that attention ranks make stay few.
int coarse(int size) {
  const int dropped = std::max(0, static_cast<int>(std::bit_width(static_cast<unsigned>(size))) - 6);
  const int step = 1 << dropped;
  return (size + step / 2) / step * step;
}

/// Those too small to list take about a launch each.
double kernels_in(const workloads::Block& block, const topology::Gpu& gpu) {
  double count = 0;
  for (const workloads::Phase& phase : block.phases) {
    for (const workloads::Kernel& kernel : phase.kernels) {
      const auto* unlisted = std::get_if<workloads::Recorded>(&kernel);
      count += unlisted != nullptr && gpu.kernels.launch > Seconds{} ? unlisted->time / gpu.kernels.launch : 1;
    }
  }
  return count;
}

}  // namespace

void add_chunk(workloads::Prompts& prompts, int length, double keys) {
  ++prompts.chunks;
  prompts.tokens += length;
  prompts.pairs += length * keys;
}

PassCosts::PassCosts(const Inference& model, const StepSetup& setup, Prices& prices, int program)
    : model_(model), setup_(setup), prices_(prices), program_(program) {
  constexpr double many = 1e9;
  const topology::Gpu& gpu = setup.gpu;
  const double queries = model.queries();
  per_key_ = (model.decode_time({1, 2 * many, queries}, gpu) - model.decode_time({1, many, queries}, gpu)) / many;

  const Seconds call = setup.software.serving.eager_call;
  for (const auto& [block, times] : model.body({1, 1})) eager_launches_ += times * kernels_in(block, gpu) * call;
}

int PassCosts::on_busiest_rank(int sequences) const { return core::divide_up(sequences, model_.attention_ranks()); }

double PassCosts::own_share(const Pass& pass) const {
  return pass.decoding > 0 ? 1.0 * on_busiest_rank(pass.decoding) / pass.decoding : 0;
}

PassCosts::Part& PassCosts::part(Parts& parts, int own, int all) {
  if (model_.attention_ranks() > 1) {
    own = coarse(own);
    all = coarse(all);
  }
  const auto [found, is_new] = parts.by_size.try_emplace((static_cast<std::uint64_t>(own) << 32) + all);
  Part& made = found->second;
  if (!is_new) return made;

  made.size = {1.0 * own, 1.0 * all};
  for (const auto& [block, times] : (model_.*parts.lower)(made.size)) {
    made.split.add(prices_.time_alone(block, program_), times);
    for (const workloads::Phase& phase : block.phases) {
      for (const workloads::Kernel& kernel : phase.kernels)
        made.load.add(workloads::kernel_load(kernel, setup_.gpu, setup_.software), times);
    }
  }
  made.time = made.split.total();
  parts.in_order.push_back(&made);
  return made;
}

PassCosts::Priced PassCosts::price(const Pass& pass) {
  const int queries = model_.queries();
  const int sequences = on_busiest_rank(pass.decoding);
  const int own_tokens = sequences * queries + static_cast<int>(pass.prompts.tokens);
  const workloads::Answers answers{1.0 * sequences, pass.cached_keys * own_share(pass), 1.0 * queries};
  Priced priced{.body = &part(bodies_, own_tokens, pass.decoding * queries + pass.prompt_tokens),
                .head = &part(heads_, on_busiest_rank(pass.emitting), pass.emitting),
                .prompts = model_.prefill_time(pass.prompts, setup_.gpu),
                .answers = model_.decode_time(answers, setup_.gpu)};

  const Seconds layers = priced.body->time + priced.prompts + priced.answers;
  if (pass.prompt_tokens > 0 && eager_launches_ > Seconds{}) priced.waiting = host_wait(layers, eager_launches_);
  priced.waiting = std::max(priced.waiting, pass.loading - layers);
  return priced;
}

Watts PassCosts::book(const Priced& pass, double times) {
  pass.body->uses += times;
  pass.head->uses += times;
  unlisted_[Activity::compute] += times * (pass.prompts + pass.answers);
  unlisted_[Activity::host] += times * pass.waiting;
  unlisted_.tensor_bound += times * pass.prompts;

  const topology::Gpu& gpu = setup_.gpu;
  workloads::KernelLoad load{pass.answers * gpu.memory_bandwidth * gpu.kernels.memory_efficiency, pass.prompts};
  load.add(pass.body->load, 1);
  load.add(pass.head->load, 1);

  const Seconds time = pass.time();
  if (time == Seconds{}) return {};
  const double share = power::share_under_load(gpu.power, load.traffic / time, load.tensor_time / time);
  at_the_limit_ += share * times * time;
  return std::max(Watts{}, share * gpu.power.limit - gpu.power.idle);
}

TimeSplit PassCosts::booked() const {
  TimeSplit total = unlisted_;
  for (const Parts* parts : {&bodies_, &heads_}) {
    for (const Part* each : parts->in_order) total.add(each->split, each->uses);
  }
  return total;
}

double PassCosts::mean_draw() const { return at_the_limit_ > Seconds{} ? at_the_limit_ / booked().total() : 0; }

void PassCosts::count_traffic() {
  if (setup_.network.cluster.nodes == 1 || model_.replica_gpus() == 1) return;

  const int stages = model_.stages();
  for (const Parts* parts : {&bodies_, &heads_}) {
    for (const Part* each : parts->in_order) {
      for (const auto& [block, times] : (model_.*parts->lower)(each->size)) {
        const bool is_send = !block.phases.empty() && block.phases.front().kernels.empty();
        const int sharers = model_.replicas() * (is_send ? stages - 1 : stages);
        prices_.count_alone(block, each->uses * times / sharers, program_);
      }
    }
  }
}

}  // namespace racktwin::sim
