#include "sim/kinds/serving/request_checks.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "core/spoken.hpp"
#include "sim/kinds/serving/standing_load.hpp"
#include "sim/sections/job_terms.hpp"
#include "workloads/serving/prefix_blocks.hpp"

namespace racktwin::sim {
namespace {

constexpr double most_chunks = 1e8;

void read_recorded(workloads::Arrivals& arrivals, Completion& job) {
  job.refuse_written("requests.",
                     {"rate", "daily", "clients", "turns", "think_time", "input_tokens", "output_tokens", "spread",
                      "prefix_tokens", "prefixes", "distinct", "sample"},
                     "the trace says what arrives");
  try {
    workloads::RequestLog log = workloads::read_request_log(
        arrivals.trace.absolute, {.unit = arrivals.time_unit, .date_order = arrivals.date_order});
    workloads::settle_block_tokens(log, arrivals.block_tokens);
    arrivals.recorded = std::make_shared<workloads::RequestLog>(std::move(log));
  } catch (const std::runtime_error& error) {
    job.refuse("requests.trace", error.what());
  }
}

void check_users(const workloads::Arrivals& arrivals, Completion& job) {
  if (arrivals.clients && arrivals.rate)
    job.refuse("requests.clients", "send as fast as they are answered; give them or a rate, not both");
  if (!arrivals.clients && arrivals.turns == 1)
    job.refuse_written("requests.", {"think_time"}, "goes with clients or turns");
  if (arrivals.turns > 1) job.refuse_written("requests.", {"distinct"}, "no two conversations are the same");

  const double said = 1.0 * arrivals.turns * (arrivals.input_tokens.value_or(0) + arrivals.output_tokens.value_or(0));
  if (arrivals.turns > 1 && said > workloads::most_request_tokens)
    job.refuse("requests.turns", "a conversation would pass the limit of 10 million tokens; give fewer");
}

void check_made_up(const workloads::Arrivals& arrivals, const workloads::Model& model, Completion& job) {
  job.refuse_written("requests.", {"time_unit", "date_order", "speedup", "block_tokens"}, "goes with a trace");
  check_users(arrivals, job);
  const bool generates = model.generates();
  if (!generates)
    job.refuse_written("requests.", {"output_tokens", "prefix_tokens", "prefixes", "turns"},
                       "this model answers in one pass");
  if (model.is_layered())
    job.refuse_written("requests.", {"input_tokens", "spread"}, "a request to listed layers is one sample");
  if (!model.is_layered() && !arrivals.input_tokens)
    job.refuse("requests.input_tokens", "is missing; give a prompt's length, or a trace");
  if (generates && !arrivals.output_tokens)
    job.refuse("requests.output_tokens", "is missing; give an answer's length, or a trace");
  if (arrivals.input_tokens && arrivals.prefix_tokens >= *arrivals.input_tokens)
    job.refuse("requests.prefix_tokens", "is part of input_tokens; give fewer than those");
  if (!arrivals.count && !arrivals.duration) job.refuse("requests", "needs an end; give count, duration or a trace");
  if (arrivals.rate) return;

  job.refuse_written("requests.", {"duration", "daily", "sample"}, "needs a rate; without one, give `count`");
  if (arrivals.count > workloads::most_requests)
    job.refuse("requests.count", "is past the limit of 20 million for requests without a rate; give fewer");
}

/// Each chunk of a prompt is an event of its own, so their number bounds the time that a run takes to simulate.
void check_extent(const workloads::Arrivals& arrivals, int chunk, Completion& job) {
  const double count =
      arrivals.rate ? *arrivals.rate * length_of_load(arrivals) : static_cast<double>(arrivals.count.value_or(0));
  const double simulated = arrivals.rate ? std::min(count, static_cast<double>(arrivals.sample)) : count;
  double tokens = simulated * arrivals.input_tokens.value_or(0) * (arrivals.turns + 1) / 2;
  for (std::size_t i = 0; arrivals.recorded && i < arrivals.recorded->requests.size(); ++i)
    tokens += arrivals.recorded->requests[i].input;
  if (tokens / chunk > most_chunks) {
    job.refuse("requests",
               "the prompts need more than the limit of 100 million passes; send fewer, or raise "
               "software.serving.max_tokens");
  }
  if (arrivals.rate && Seconds(count / arrivals.rate->value()) > longest_run)
    job.refuse("requests.rate",
               "the requests would come for more than the limit of 100 years; raise it, or send fewer");
}

}  // namespace

void complete_requests(workloads::Arrivals& arrivals, const workloads::Training& served, Completion& job) {
  if (arrivals.trace.absolute.empty()) {
    check_made_up(arrivals, served.model, job);
  } else {
    read_recorded(arrivals, job);
  }
  if (job.found.empty()) check_extent(arrivals, served.software.serving.max_tokens, job);
}

}  // namespace racktwin::sim
