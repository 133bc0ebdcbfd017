#include <algorithm>
#include <deque>
#include <memory>
#include <vector>

#include "core/arithmetic.hpp"
#include "sim/kinds/serving/server.hpp"

namespace racktwin::sim {
namespace {

class Batcher : public Server {
 public:
  explicit Batcher(Service& service) : service_(service) {}

  void accept(int request, Seconds now) override {
    waiting_.push_back(request);
    ++load_;
    if (batch_.empty()) due_ = start_time(now);
  }

  void wake(Seconds now) override {
    for (const int request : batch_) {
      service_.records.times[request].first_token = now;
      service_.finished.push_back(request);
    }
    load_ -= core::count_of(batch_);
    batch_.clear();
    due_ = start_time(now);
    if (due_ == now) start_batch(now);
  }

  [[nodiscard]] std::vector<int> requests() const override {
    std::vector<int> all = batch_;
    all.insert(all.end(), waiting_.begin(), waiting_.end());
    return all;
  }

 private:
  [[nodiscard]] Seconds start_time(Seconds now) const {
    if (waiting_.empty()) return not_due;
    if (core::count_of(waiting_) >= service_.model.max_batch()) return now;
    return std::max(now, service_.records.times[waiting_.front()].sent + service_.options.max_wait);
  }

  void start_batch(Seconds now) {
    Pass pass;
    while (!waiting_.empty() && pass.emitting < service_.model.max_batch()) {
      const workloads::Request& request = service_.records.log.requests[waiting_.front()];
      const bool is_full = pass.prompt_tokens > 0 && pass.prompt_tokens + request.input > service_.stack.max_tokens;
      if (request.input > 1 && is_full) break;
      add_chunk(pass.prompts, request.input, service_.model.attended(request.input));
      pass.prompt_tokens += request.input;
      ++pass.emitting;
      service_.queueing += now - service_.records.times[waiting_.front()].sent;
      batch_.push_back(waiting_.front());
      waiting_.pop_front();
    }
    const PassCosts::Priced priced = service_.costs.price(pass);
    due_ = now + priced.time();
    service_.energy.add(now, due_, service_.costs.book(priced, 1));
    ++service_.passes;
    service_.batched += pass.emitting;
  }

  Service& service_;
  std::deque<int> waiting_;
  std::vector<int> batch_;
};

}  // namespace

std::unique_ptr<Server> make_batcher(Service& service) { return std::make_unique<Batcher>(service); }

}  // namespace racktwin::sim
