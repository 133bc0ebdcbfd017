#include "workloads/serving/arrivals.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>

#include "core/random.hpp"

namespace racktwin::workloads {
namespace {

enum Draw { gap_draw, thinning_draw, prompt_draw, prefix_draw, input_draw, output_draw };

/// Log-normal with the given mean, and `spread` as its deviation over that mean.
int drawn_length(int mean, double spread, std::uint64_t key) {
  if (spread == 0) return mean;
  const double factor = lognormal(std::sqrt(std::log1p(spread * spread)), core::uniform(key, 0), core::uniform(key, 1));
  return static_cast<int>(std::clamp(std::round(mean * factor), 1.0, 1.0 * most_request_tokens));
}

RequestLog replayed(const Arrivals& arrivals) {
  RequestLog log = *arrivals.recorded;
  if (arrivals.count) log.requests.resize(std::min<std::size_t>(log.requests.size(), *arrivals.count));
  for (Request& request : log.requests) {
    request.arrival = request.arrival / arrivals.speedup;
    request.input = std::max(request.input, 1);
    request.output = std::max(request.output, 1);
  }
  if (arrivals.duration)
    std::erase_if(log.requests, [&](const Request& request) { return request.arrival > *arrivals.duration; });
  return log;
}

/// Conversations are cached in blocks of about this part of a turn.
constexpr int blocks_a_turn = 8;

/// Appends the turns that follow the log's last request, and names the blocks that they have in common.
void converse(const Arrivals& arrivals, int turns, std::uint64_t seed, std::uint64_t prefix, RequestLog& log) {
  const std::size_t first = log.requests.size() - 1;
  for (int turn = 1; turn < turns; ++turn) {
    const Request last = log.requests.back();
    const std::uint64_t number = log.requests.size();
    const int added = drawn_length(*arrivals.input_tokens - arrivals.prefix_tokens, arrivals.spread,
                                   core::hash(seed, input_draw, number));
    log.requests.push_back(
        {.arrival = last.arrival,
         .input = std::min(last.input + last.output + added, most_request_tokens),
         .output = drawn_length(*arrivals.output_tokens, arrivals.spread, core::hash(seed, output_draw, number))});
  }

  for (std::size_t turn = first; turn < log.requests.size(); ++turn) {
    log.requests[turn].first_block = static_cast<int>(log.blocks.size());
    log.requests[turn].blocks = log.requests[turn].input / log.block_tokens;
  }
  const int shared = arrivals.prefix_tokens / log.block_tokens;
  for (int block = 0; block < log.requests.back().blocks; ++block)
    log.blocks.push_back(block < shared ? core::hash(prefix_draw, prefix, block)
                                        : core::hash(input_draw, first, block));
}

}  // namespace

void declare(core::Settings& settings, DailyCycle& daily) {
  settings.add("swing", daily.swing, "The peak's rate is 1 + swing times the mean, and the trough's 1 - swing.")
      .within(0, 1);
  settings.add("peak", daily.peak, "The first peak, after the job's start.").within(0, day.value());
}

void declare(core::Settings& settings, Arrivals& arrivals) {
  settings.add("count", arrivals.count, "Requests in all, or the first so many of a trace.")
      .within(1, 1e15)
      .thousands();
  settings.add("duration", arrivals.duration, "Or the time for which they keep coming.")
      .within(1e-3, (10 * year).value());
  settings.add("rate", arrivals.rate, "Mean rate of Poisson arrivals.").within(1e-6, 1e9).by_default("all at once");
  settings.add("daily", arrivals.daily, "The rate rises and falls over each day.");
  settings
      .add("clients", arrivals.clients,
           "In place of a rate: so many users, who each send a request when their last ends.")
      .within(1, most_requests);
  settings
      .add("turns", arrivals.turns,
           "Requests in a conversation. Each repeats all that was said, and adds a new prompt.")
      .within(1, 1000);
  settings
      .add("think_time", arrivals.think_time, "From an answer to its user's next request: the mean of an exponential.")
      .within(0, day.value());
  settings.add("input_tokens", arrivals.input_tokens, "Mean length of a prompt, with its prefix.")
      .within(1, most_request_tokens);
  settings.add("output_tokens", arrivals.output_tokens, "Mean length of an answer.").within(1, most_request_tokens);
  settings.add("spread", arrivals.spread, "Deviation of both lengths over their mean; log-normal.").within(0, 10);
  settings.add("prefix_tokens", arrivals.prefix_tokens, "The start of each prompt, which others share.")
      .within(0, most_request_tokens);
  settings.add("prefixes", arrivals.prefixes, "Different prefixes, equally common.").positive();
  settings.add("distinct", arrivals.distinct, "Different prompts, as common as Zipf's law says; 0 if none repeats.");
  settings
      .add("sample", arrivals.sample,
           "A load at a rate that brings more requests is simulated in windows of about so many in all.")
      .within(1000, most_requests)
      .thousands();
  settings.add("trace", arrivals.trace,
               "In place of a rate and lengths: a table or JSON lines of times and token counts.");
  settings.add("time_unit", arrivals.time_unit, "Of a trace's times, if they are plain numbers.")
      .by_default("as its header or format says");
  settings.add("date_order", arrivals.date_order, "Of a trace's dates, if they are written like 01/02/2024.");
  settings.add("speedup", arrivals.speedup, "Replays a trace so many times as fast.").within(1e-3, 1e6);
  settings.add("block_tokens", arrivals.block_tokens, "Tokens that each of a trace's hash_ids stands for.")
      .within(1, 1e6)
      .by_default("as the prompts' lengths show");
}

RequestLog make_requests(const Arrivals& arrivals, std::uint64_t seed) {
  if (arrivals.recorded) return replayed(arrivals);
  const int turns = arrivals.turns;
  const int turn_tokens = arrivals.input_tokens.value_or(1) + arrivals.output_tokens.value_or(1);
  RequestLog log{.block_tokens = std::max(1, turns > 1 ? turn_tokens / blocks_a_turn : arrivals.prefix_tokens)};
  const int count = static_cast<int>(std::min<std::int64_t>(arrivals.count.value_or(most_requests), most_requests));
  std::uint64_t gaps = 0;
  const auto draw_gap = [&] { return core::uniform(seed, gap_draw, ++gaps); };
  const auto draw_thinning = [&] { return core::uniform(seed, thinning_draw, gaps); };
  Seconds now;
  for (int number = 0; number < count; number += turns) {
    if (number > 0 && arrivals.rate)
      now = next_arrival(now, *arrivals.rate / turns, arrivals.daily.value_or(DailyCycle{0}), draw_gap, draw_thinning);
    Request request{.arrival = now};
    if (arrivals.duration && request.arrival > *arrivals.duration) break;
    // Prompt r has the share log((r + 1) / r) / log(n + 1), which falls as 1 / r.
    if (arrivals.distinct > 0)
      request.prompt =
          static_cast<std::uint64_t>(std::pow(arrivals.distinct + 1.0, core::uniform(seed, prompt_draw, number)));
    const std::uint64_t identity = arrivals.distinct > 0 ? request.prompt : number;
    request.input = arrivals.prefix_tokens + drawn_length(arrivals.input_tokens.value_or(1) - arrivals.prefix_tokens,
                                                          arrivals.spread, core::hash(seed, input_draw, identity));
    request.output = arrivals.output_tokens ? drawn_length(*arrivals.output_tokens, arrivals.spread,
                                                           core::hash(seed, output_draw, identity))
                                            : 1;
    const std::uint64_t prefix = core::hash(seed, prefix_draw, identity) % arrivals.prefixes;
    if (turns == 1 && arrivals.prefix_tokens > 0) {
      request.first_block = number;
      request.blocks = 1;
      log.blocks.push_back(prefix);
    }
    log.requests.push_back(request);
    if (turns > 1) converse(arrivals, std::min(turns, count - number), seed, prefix, log);
  }
  return log;
}

}  // namespace racktwin::workloads
