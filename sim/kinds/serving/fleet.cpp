#include "sim/kinds/serving/fleet.hpp"

#include <algorithm>

#include "core/arithmetic.hpp"
#include "sim/sections/job_terms.hpp"

namespace racktwin::sim {

int Fleet::Tier::load() const { return replicas.load() + core::count_of(backlog) + core::count_of(coming); }

Seconds Fleet::Tier::due() const { return std::min(first_due(coming), replicas.due()); }

void Fleet::Tier::advance(Seconds now) {
  if (first_due(coming) > now) return replicas.advance();
  backlog.push_back(coming.top().second);
  coming.pop();
}

void Fleet::Tier::hand_out(Seconds now) {
  while (!backlog.empty() && replicas.offer(backlog.front(), now)) backlog.pop_front();
}

Fleet::Fleet(Service& service, int replicas, std::uint64_t seed, NodeFaults faults)
    : service_(service),
      records_(service.records),
      rule_(service.options.autoscale),
      senders_(service.options, records_.log, seed),
      answering_{service, Replicas(service, replicas, service.model.stages(), rule_ ? rule_->least : replicas), faults},
      front_ends_(replicas * service.model.attention_ranks()) {
  if (rule_) scaler_.emplace(*rule_, replicas);
}

void Fleet::add_prefill(Service& service, Handover& handover, NodeFaults faults) {
  const int replicas = service.model.replicas();
  prefill_.emplace(Tier{service, Replicas(service, replicas, service.model.stages(), replicas), faults});
  handover_ = &handover;
  front_ends_ += replicas * service.model.attention_ranks();
}

Seconds Fleet::run() {
  while (senders_.due() != not_due || load() > 0) {
    const Seconds arrival = senders_.due();
    Tier& first = prefill_ && prefill_->due() <= answering_.due() ? *prefill_ : answering_;
    const Seconds work = first.due();
    if (work != not_due && work > longest_run + day)
      throw core::InputError(
          {{{}, "requests", "serving them goes past the limit of 100 years; add GPUs, or send fewer"}});

    Tier& next_struck = prefill_ && prefill_->faults.due() < answering_.faults.due() ? *prefill_ : answering_;
    const Seconds fault = next_struck.faults.due();
    now_ = std::min({arrival, work, fault, scaler_ ? scaler_->due() : not_due});
    if (scaler_) scaler_->observe(now_, load());
    if (now_ == arrival) {
      arrive(senders_.send());
    } else if (now_ == work) {
      first.advance(now_);
      collect();
    } else if (now_ == fault) {
      strike(next_struck);
    } else {
      scale();
    }
    first.hand_out(now_);
  }
  answering_.replicas.close(now_);
  return now_;
}

void Fleet::arrive(int request) {
  const workloads::Request& own = records_.log.requests[request];
  records_.times[request].sent = now_;
  if (responses_.contains(own.prompt)) {
    ++service_.served.response_hits;
    records_.times[request].first_token = now_;
    return answer(request);
  }

  service_.served.work += service_.model.flops(own);
  const Seconds tokenizing = own.input * service_.stack.tokenize_time;
  last_through_ = std::max(last_through_ + tokenizing / front_ends_, now_ + service_.stack.request_time + tokenizing);
  entrance().coming.emplace(last_through_, request);
  if (answering_.replicas.wanted() == 0) answering_.replicas.scale_to(1, now_, *rule_->cold_start);
}

void Fleet::answer(int request) {
  records_.times[request].done = now_;
  senders_.answer(request, now_);
  const std::uint64_t prompt = records_.log.requests[request].prompt;
  if (service_.options.response_cache == 0 || prompt == 0) return;
  responses_.use(prompt);
  responses_.keep(service_.options.response_cache);
}

void Fleet::collect() {
  for (const int request : service_.finished) answer(request);
  service_.finished.clear();
  if (!prefill_) return;

  for (const int request : prefill_->service.finished)
    answering_.coming.emplace(handover_->send(records_.log.requests[request].input, now_), request);
  prefill_->service.finished.clear();
}

/// The requests of every replica on the node start again from their prompts.
void Fleet::strike(Tier& tier) {
  const NodeOutages& outages = tier.faults.outages();
  const auto [first_gpu, last_gpu] = tier.faults.strike();
  const int each = tier.service.model.replica_gpus();
  for (int replica = first_gpu / each; replica <= last_gpu / each; ++replica) {
    for (const int request : tier.replicas.fail(replica, now_, now_ + outages.length)) {
      entrance().coming.emplace(now_ + outages.detection, request);
      ++service_.served.retried;
    }
  }
}

void Fleet::scale() {
  Replicas& replicas = answering_.replicas;
  replicas.scale_to(scaler_->decide(load() > 0), now_, *rule_->cold_start);
  if (load() == 0 && replicas.wanted() == rule_->least) scaler_->rest_until(senders_.due());
}

}  // namespace racktwin::sim
