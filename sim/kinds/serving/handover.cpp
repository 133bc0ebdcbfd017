#include "sim/kinds/serving/handover.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"

namespace racktwin::sim {
namespace {

/// After those of both kinds of worker.
constexpr int handover_program = 2;

/// The GPUs that hold one sequence's cache.
int holders(const workloads::Inference& model) { return model.replica_gpus() / model.attention_ranks(); }

workloads::Block transfer(Bytes size) {
  return {.name = "cache", .phases = {{workloads::Exchange{workloads::Collective::send, 0, size}}}};
}

}  // namespace

void Handover::add_lanes(workloads::StepGraph& graph) {
  const std::vector<int>& to = graph.programs[0].ranks;
  const std::vector<int>& from = graph.programs[1].ranks;
  const std::size_t pairs = std::min(from.size(), to.size());
  workloads::Communicator lanes{"caches of prompts"};
  for (std::size_t pair = 0; pair < pairs; ++pair)
    lanes.groups.push_back({from[pair * from.size() / pairs], to[pair * to.size() / pairs]});
  graph.programs.push_back({.name = "handover", .communicators = {graph.add(lanes)}});
}

Handover::Handover(const workloads::Inference& from, const workloads::Inference& to, Bandwidth rate)
    : to_(to), between_pools_(rate), lane_pairs_(std::min(holders(from), holders(to))) {
  const int pairs = std::min(from.replicas() * from.replica_gpus(), to.replicas() * to.replica_gpus());
  for (int lane = 0; lane < pairs / lane_pairs_; ++lane) free_at_.emplace();
}

Handover::Handover(const workloads::Inference& from, const workloads::Inference& to, Prices& prices)
    : Handover(from, to, Bandwidth{}) {
  prices_ = &prices;
}

Bytes Handover::on_a_pair(double tokens) const {
  return to_.held(tokens) * to_.cache_per_token() * holders(to_) / lane_pairs_;
}

Seconds Handover::time_of(double tokens) const {
  if (prices_ == nullptr) return on_a_pair(tokens) / between_pools_;
  return prices_->time_alone(transfer(on_a_pair(tokens)), handover_program).total();
}

Seconds Handover::send(int tokens, Seconds now) {
  const Seconds arrival = std::max(now, free_at_.top()) + time_of(tokens);
  free_at_.pop();
  free_at_.push(arrival);

  ++sent_;
  moved_ += on_a_pair(tokens);
  taken_ += arrival - now;
  return arrival;
}

Frequency Handover::most_rate(double tokens) const {
  return Frequency(core::count_of(free_at_) / time_of(tokens).value());
}

void Handover::count_traffic() {
  if (sent_ == 0 || prices_ == nullptr) return;
  prices_->count_alone(transfer(moved_ / sent_), 1.0 * sent_ / core::count_of(free_at_), handover_program);
}

}  // namespace racktwin::sim
