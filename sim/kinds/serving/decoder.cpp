#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <memory>
#include <set>
#include <utility>
#include <vector>

#include "core/arithmetic.hpp"
#include "sim/kinds/serving/prefix_cache.hpp"
#include "sim/kinds/serving/server.hpp"

namespace racktwin::sim {
namespace {

/// Without reservations a request starts only while this share of the cache stays free, so that it is not evicted at
/// once.
constexpr double headroom = 0.01;

/// While a batch stays the same, each pass differs from the last only by one more key for each sequence. Such a run of
/// passes is one event, whose length is a quadratic in their number.
class Decoder : public Server {
 public:
  explicit Decoder(Service& service) : service_(service), model_(service.model), by_rank_(model_.attention_ranks()) {}

  void accept(int request, Seconds now) override {
    const bool could_join = waiting_.empty() && batch_size() < model_.max_batch();
    waiting_.push_back({.request = request, .accepted = now});
    ++load_;
    if (due_ == not_due) due_ = now;
    if (passes_ > 1 && could_join) cut_run_at(now);
  }

  void wake(Seconds now) override {
    // A stack that plans ahead knew only the requests that had come when the last pass began.
    const Seconds planned = passes_ > 0 && service_.stack.schedules_ahead ? end_of(passes_ - 1) : now;
    if (passes_ > 0) end_run(now);
    is_blocked_ = !service_.stack.reserves_output && make_room();
    const bool left_one_out = !gather_prompts(batch_size() > 0 ? planned : now, now);

    advances_ = service_.stack.mixes_prompts || pass_.prompt_tokens == 0;
    if (advances_) {
      pass_.decoding += core::count_of(running_);
      pass_.emitting += core::count_of(running_);
      pass_.cached_keys += keys_;
    }

    start_ = now;
    passes_ = batch_size() > 0 ? 1 : 0;
    if (!running_.empty() && prefilling_.empty() && !left_one_out) passes_ = passes_until_change();
    if (passes_ > 0) first_pass_ = service_.costs.price(pass_);
    slope_ = growth_ * service_.costs.per_cached_key(pass_);
    due_ = passes_ > 0 ? end_of(passes_) : not_due;
  }

  [[nodiscard]] std::vector<int> requests() const override {
    std::vector<int> all;
    all.reserve(load_);
    for (const auto& [ticket, sequence] : running_) all.push_back(sequence.request);
    for (const Sequence& sequence : prefilling_) all.push_back(sequence.request);
    for (const Sequence& sequence : waiting_) all.push_back(sequence.request);
    return all;
  }

 private:
  struct Sequence {
    int request = 0;
    Seconds accepted;
    int written = 0;   // Tokens of its answer, before `since`.
    int computed = 0;  // Tokens of its context that the cache has, while it is prefilled.
    bool is_new = true;
    double held = 0;      // Cache that is its own, at `since`.
    long long since = 0;  // The pass at which it began to decode,
    int passes = 0;       // for so many,
    double keys = 0;      // with so many keys,
    double growth = 0;    // and so many more in each pass.
  };

  [[nodiscard]] const workloads::Request& request_of(const Sequence& sequence) const {
    return service_.records.log.requests[sequence.request];
  }
  [[nodiscard]] int context_of(const Sequence& sequence) const { return request_of(sequence).input + sequence.written; }
  [[nodiscard]] static long long last_pass_of(const Sequence& sequence) { return sequence.since + sequence.passes; }
  [[nodiscard]] int batch_size() const { return core::count_of(running_) + core::count_of(prefilling_); }
  [[nodiscard]] double cache_growth() const { return service_.stack.reserves_output ? 0 : growth_; }
  [[nodiscard]] double free_cache() const {
    return service_.cache_tokens - held_ - prefixes_.held() * service_.records.log.block_tokens;
  }

  /// Only whole blocks are shared.
  [[nodiscard]] PrefixCache::Blocks blocks_of(const Sequence& sequence) const {
    const workloads::Request& request = request_of(sequence);
    if (request.blocks == 0 || !service_.shares_prefixes()) return {};
    return PrefixCache::Blocks(service_.records.log.blocks)
        .subspan(request.first_block, std::min(request.blocks, request.input / service_.records.log.block_tokens));
  }

  [[nodiscard]] Seconds end_of(long long passes) const {
    const auto count = static_cast<double>(passes);
    return start_ + count * (first_pass_.time() + (count - 1) / 2 * slope_);
  }

  [[nodiscard]] long long passes_until_change() const {
    const long long to_an_end = ends_.begin()->first - done_;
    if (cache_growth() <= 0 || batch_size() == 1) return to_an_end;
    return static_cast<long long>(std::clamp(free_cache() / cache_growth(), 1.0, static_cast<double>(to_an_end)));
  }

  /// The pass that is under way at `now` becomes the run's last.
  void cut_run_at(Seconds now) {
    for (long long before = 0; passes_ - before > 1;) {
      const long long middle = (before + passes_) / 2;
      (end_of(middle) >= now ? passes_ : before) = middle;
    }
    due_ = end_of(passes_);
  }

  [[nodiscard]] workloads::Prompts& idlest_rank() {
    return *std::ranges::min_element(by_rank_, {}, &workloads::Prompts::tokens);
  }

  [[nodiscard]] int room_on(const workloads::Prompts& rank) const {
    const int running = core::divide_up(core::count_of(running_), model_.attention_ranks());
    const int taken = service_.stack.mixes_prompts ? running * model_.queries() : 0;
    return service_.stack.max_tokens - taken - static_cast<int>(rank.tokens);
  }

  /// A prompt runs on one attention rank, and the others wait for it. A last token alone is like one of an answer.
  void compute_prompt(Sequence& sequence) {
    workloads::Prompts& rank = idlest_rank();
    const int left = context_of(sequence) - sequence.computed;
    const int length = std::min(left, room_on(rank));
    if (length <= 0) return;

    if (left == 1) {
      ++pass_.decoding;
      pass_.cached_keys += model_.attended(sequence.computed);
    } else {
      add_chunk(rank, length, model_.attended(sequence.computed + length / 2.0));
      pass_.prompt_tokens += length;
    }
    sequence.computed += length;
    if (length == left) ++pass_.emitting;
  }

  /// Begins a pass with its prompts. False if one could have started, but came after the pass was `planned`.
  bool gather_prompts(Seconds planned, Seconds now) {
    pass_ = {};
    std::ranges::fill(by_rank_, workloads::Prompts{});
    for (Sequence& sequence : prefilling_) compute_prompt(sequence);

    const auto has_place = [&] {
      return !is_blocked_ && !waiting_.empty() && batch_size() < model_.max_batch() && room_on(idlest_rank()) > 0;
    };
    while (has_place() && waiting_.front().accepted <= planned) admit(now);
    pass_.prompts = *std::ranges::max_element(by_rank_, {}, &workloads::Prompts::tokens);
    return !has_place();
  }

  /// How many of a prompt's first blocks need not be computed. Those that the GPUs lack are read in this pass, from
  /// the nearest tier that has them.
  int fetch(PrefixCache::Blocks blocks) {
    const int on_gpus = prefixes_.hits(blocks);
    const int from_host = held_in(on_host_, blocks.subspan(on_gpus));
    const int from_storage = held_in(service_.stored, blocks.subspan(on_gpus + from_host));
    const Seconds reading = from_host * service_.host.block_time + from_storage * service_.storage.block_time;
    pass_.loading = model_.attention_ranks() > 1 ? std::max(pass_.loading, reading) : pass_.loading + reading;
    service_.served.offload_hits += 1.0 * (from_host + from_storage) * service_.records.log.block_tokens;

    write_through(blocks, service_.host, on_host_);
    write_through(blocks, service_.storage, service_.stored);
    return on_gpus + from_host + from_storage;
  }

  /// Starts the first waiting request, or notes that the cache has no room for it.
  void admit(Seconds now) {
    Sequence sequence = waiting_.front();
    const workloads::Request& request = request_of(sequence);
    const auto blocks = blocks_of(sequence);
    const int block = service_.records.log.block_tokens;
    const bool reserves = service_.stack.reserves_output;
    sequence.held = model_.held(reserves ? request.input + service_.output_of(request) : context_of(sequence) + 1) -
                    1.0 * core::count_of(blocks) * block;
    const double needed = sequence.held + 1.0 * prefixes_.unheld(blocks) * block +
                          (reserves ? 0 : growth_ + headroom * service_.cache_tokens);
    is_blocked_ = needed > free_cache() && batch_size() > 0;
    if (is_blocked_) return;
    prefixes_.keep_idle(free_cache() / block);
    sequence.computed = std::min(fetch(blocks) * block, context_of(sequence) - 1);
    prefixes_.hold(blocks);
    held_ += sequence.held;
    if (std::exchange(sequence.is_new, false)) {
      service_.served.prefix_hits += sequence.computed;
      service_.queueing += now - service_.records.times[sequence.request].sent;
      if (service_.part == Service::Part::answer) sequence.computed = request.input - 1;
    }
    waiting_.pop_front();
    compute_prompt(prefilling_.emplace_back(sequence));
  }

  void release(const Sequence& sequence) {
    held_ -= sequence.held;
    prefixes_.keep_idle((free_cache() - sequence.held) / service_.records.log.block_tokens);
    prefixes_.release(blocks_of(sequence));
  }

  /// Takes a sequence out of the batch, with the tokens that it has written.
  Sequence stop(long long ticket) {
    Sequence sequence = running_.extract(ticket).mapped();
    ends_.erase({last_pass_of(sequence), ticket});
    const auto passes = static_cast<int>(done_ - sequence.since);
    sequence.written += static_cast<int>(passes * model_.tokens_a_pass());
    if (!service_.stack.reserves_output) sequence.held += passes * sequence.growth;
    keys_ = running_.empty() ? 0 : keys_ - sequence.keys - passes * sequence.growth;
    growth_ = running_.empty() ? 0 : growth_ - sequence.growth;
    release(sequence);
    return sequence;
  }

  /// Evicts the newest sequences until the rest have room for one more token each.
  bool make_room() {
    bool evicted = false;
    while (batch_size() > 1 && growth_ > free_cache()) {
      if (prefilling_.empty()) {
        waiting_.push_front(stop(running_.rbegin()->first));
      } else {
        release(waiting_.emplace_front(prefilling_.back()));
        prefilling_.pop_back();
      }
      ++service_.served.evictions;
      evicted = true;
    }
    return evicted;
  }

  /// The pass that ends a prompt also gives the answer's first token.
  void start_decoding(Sequence sequence, Seconds now) {
    if (sequence.written++ == 0) service_.records.times[sequence.request].first_token = now;
    const int left = service_.output_of(request_of(sequence)) - sequence.written;
    sequence.since = done_;
    sequence.passes = static_cast<int>(std::ceil(left / model_.tokens_a_pass()));
    sequence.keys = model_.attended(context_of(sequence));
    sequence.growth = left > 0 ? (model_.attended(context_of(sequence) + left) - sequence.keys) / sequence.passes : 0;
    keys_ += sequence.keys;
    growth_ += sequence.growth;
    ends_.emplace(last_pass_of(sequence), tickets_);
    running_.emplace(tickets_++, sequence);
  }

  void end_run(Seconds now) {
    const auto count = static_cast<double>(passes_);
    PassCosts::Priced mean_pass = first_pass_;
    mean_pass.answers += (count - 1) / 2 * slope_;
    service_.energy.add(start_, now, service_.costs.book(mean_pass, count));
    service_.passes += count;
    service_.batched += count * batch_size();
    if (is_blocked_) service_.blocked += now - start_;
    if (advances_) {
      done_ += passes_;
      keys_ += count * growth_;
      held_ += count * cache_growth();
    }
    service_.most_cached = std::max(service_.most_cached, service_.cache_tokens - free_cache());

    const auto is_computed = [&](const Sequence& sequence) { return sequence.computed == context_of(sequence); };
    for (const Sequence& sequence : prefilling_) {
      if (is_computed(sequence)) start_decoding(sequence, now);
    }
    std::erase_if(prefilling_, is_computed);
    for (; !ends_.empty() && ends_.begin()->first <= done_; --load_)
      service_.finished.push_back(stop(ends_.begin()->second).request);
  }

  Service& service_;
  const workloads::Inference& model_;
  std::deque<Sequence> waiting_;
  std::deque<Sequence> prefilling_;
  std::map<long long, Sequence> running_;           // By ticket, oldest first.
  std::set<std::pair<long long, long long>> ends_;  // Last passes, with their tickets.
  PrefixCache prefixes_;
  Recent on_host_;
  long long tickets_ = 0;
  long long done_ = 0;  // Passes so far.
  double keys_ = 0;     // Sums over the running sequences.
  double growth_ = 0;
  double held_ = 0;  // Over those that are prefilled too.

  // The run in hand.
  Pass pass_;
  std::vector<workloads::Prompts> by_rank_;
  long long passes_ = 0;
  Seconds start_;
  PassCosts::Priced first_pass_;
  Seconds slope_;         // By which each pass is longer than the last.
  bool advances_ = true;  // The running sequences are in it.
  bool is_blocked_ = false;
};

}  // namespace

std::unique_ptr<Server> make_decoder(Service& service) { return std::make_unique<Decoder>(service); }

}  // namespace racktwin::sim
