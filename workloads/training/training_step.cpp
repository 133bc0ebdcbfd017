#include "workloads/training/training_step.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <map>
#include <tuple>
#include <utility>

#include "core/arithmetic.hpp"
#include "workloads/training/gradient_sync.hpp"
#include "workloads/training/groups.hpp"
#include "workloads/training/memory.hpp"
#include "workloads/training/pipeline.hpp"

namespace racktwin::workloads {
namespace {

using Type = Operation::Type;

Exchange among(int members, Collective op, Role role, Bytes size) { return {op, role, members > 1 ? size : Bytes{}}; }

/// What the stages' programs have in common.
struct Shared {
  const Training& job;
  Transformer model;
  StepGraph graph;
  std::map<std::tuple<Collective, Role, Bytes>, int> exchanges;
  int pass_overhead = -1;
  int load = -1;

  [[nodiscard]] static int block_of(int unit, Pass::Kind kind) { return 4 * unit + static_cast<int>(kind); }

  int exchange(Collective op, Role role, Bytes size) {
    const auto [found, is_new] = exchanges.try_emplace({op, role, size});
    if (is_new) found->second = graph.add(Exchange{op, role, size});
    return found->second;
  }
};

class StageWriter {
 public:
  StageWriter(Shared& shared, int stage)
      : shared_(shared),
        job_(shared.job),
        stack_(job_.software),
        program_(shared.graph.programs[stage]),
        stage_(stage) {
    if (job_.gradients && job_.replicas() > 1)
      sync_.emplace(job_, shared.graph, program_, shard_group, data_stream, pull_stream);
  }

  void write() {
    const auto passes = schedule_stage(job_, stage_);
    program_.operations.reserve(5 * passes.size());  // Most have a receive, two or three blocks and a send.
    for (const auto& pass : passes) write_pass(pass);
    write_update();
  }

 private:
  /// Of those that go its way through the pipeline.
  [[nodiscard]] bool is_first(int microbatch) const {
    return microbatch % (job_.microbatches() / job_.directions()) == 0;
  }
  [[nodiscard]] bool is_last(int microbatch) const { return is_first(microbatch + 1); }

  [[nodiscard]] bool gathers_in(const Pass& pass) const {
    if (job_.reshards(3)) return pass.kind != Pass::Kind::weights;
    const bool has_shards = job_.shards() > 1 || (job_.has_experts() && job_.expert_replicas() > 1);
    return job_.parallelism.zero > 0 && has_shards && stack_.overlap_parameters && pass.kind == Pass::Kind::forward &&
           is_first(pass.microbatch);
  }

  [[nodiscard]] bool reduces_in(const Pass& pass) const {
    return pass.completes(job_) && (job_.reshards(2) || (stack_.overlap_gradients && is_last(pass.microbatch)));
  }

  /// The next block also waits for everything in `awaited_`.
  int add_block(int block, int repeat, int microbatch) {
    return last_block_ = program_.add(
               {.work = block, .repeat = repeat, .microbatch = microbatch, .after = std::exchange(awaited_, {})});
  }

  void add_collective(const Exchange& exchange, int after) {
    if (exchange.size == Bytes{}) return;
    const int work = shared_.exchange(exchange.op, static_cast<Role>(exchange.communicator), exchange.size);
    last_collective_ = program_.add({.type = Type::exchange, .stream = data_stream, .work = work});
    if (after >= 0) program_.operations.back().after = {after};
  }

  void await_collectives() {
    if (last_collective_ >= 0) awaited_.push_back(last_collective_);
  }

  void gather(const StageWeights& weights, int after) {
    const int before = last_collective_;
    for (const Exchange& exchange : gathers_of(job_, weights)) add_collective(exchange, after);
    if (last_collective_ != before) await_collectives();
  }

  void reduce(const StageWeights& weights, int after, bool between_groups_too) {
    const Bytes width = job_.reduce_width();
    if (sync_) {
      if (weights.dense.trained > 0) last_collective_ = sync_->add(weights.dense.trained * width, after);
      return;
    }
    for (const Exchange& exchange : reductions_of(job_, weights)) add_collective(exchange, after);
    if (!between_groups_too) return;
    add_collective(among(job_.replicas() / job_.shards(), Collective::all_reduce, replica_group,
                         weights.dense.trained * width / job_.shards()),
                   after);
  }

  /// The runs, cut into the buckets that data-parallel collectives move.
  [[nodiscard]] std::vector<Run> in_buckets(const std::vector<Run>& runs) const {
    std::vector<Run> buckets;
    for (const auto& run : runs) {
      const Unit& unit = shared_.model.unit_of(run);
      const Bytes each = std::max(Bytes(1), (unit.dense.trained + unit.experts.trained) * stack_.reduce_width);
      const int size =
          job_.reshards(2) ? 1 : static_cast<int>(std::min<double>(run.count, std::ceil(job_.bucket() / each)));
      for (int done = 0; done < run.count; done += size)
        buckets.push_back({run.unit, std::min(size, run.count - done)});
    }
    return buckets;
  }

  [[nodiscard]] StageWeights weights_of(const Run& run) const {
    const Unit& unit = shared_.model.unit_of(run);
    return {Weights().add(unit.dense, run.count), Weights().add(unit.experts, run.count)};
  }

  /// Gathers and reductions share one stream, and a prefetch goes ahead of the reduction that is ready with it.
  void write_units_with_collectives(const Pass& pass, const std::vector<Run>& runs) {
    const auto buckets = in_buckets(runs);
    const int count = core::count_of(buckets);
    const int lag = gathers_in(pass) ? stack_.prefetch + 1 : 0;
    const int before = last_block_;
    std::vector<int> blocks;
    for (int i = 0; i < count + lag; ++i) {
      if (i < count && gathers_in(pass))
        gather(weights_of(buckets[i]), !job_.reshards(3) ? -1 : i >= lag ? blocks[i - lag] : before);
      if (i < count)
        blocks.push_back(add_block(Shared::block_of(buckets[i].unit, pass.kind), buckets[i].count, pass.microbatch));
      if (i >= lag && reduces_in(pass)) reduce(weights_of(buckets[i - lag]), blocks[i - lag], is_last(pass.microbatch));
    }
  }

  void write_pass(const Pass& pass) {
    const int position = job_.position_of(stage_, pass.chunk);
    const bool forward = pass.kind == Pass::Kind::forward;
    const auto in_pipeline = [&](int other) {
      return pass.kind != Pass::Kind::weights && other >= 0 && other < core::count_of(shared_.model.chunks);
    };
    const auto message = [&](Type type, int stream, Role role, int to_position) {
      return Operation{
          .type = type,
          .stream = stream,
          .work = shared_.exchange(Collective::send, role,
                                   shared_.model.stage_output + (forward ? shared_.model.teacher_output : Bytes{})),
          .microbatch = pass.microbatch,
          .tag = 1LL * pass.microbatch * core::count_of(shared_.model.chunks) + to_position};
    };
    const int step = forward ? 1 : -1;
    const bool goes_down = forward == (job_.directions() == 1 || pass.chunk == 0);
    if (in_pipeline(position - step)) {
      awaited_.push_back(program_.add(
          message(Type::receive, Operation::unordered, goes_down ? from_previous_stage : from_next_stage, position)));
    }
    // The loader works ahead, so a step's first micro-batch is ready and the step ends by loading the next one's.
    if (forward && position == 0 && shared_.load >= 0) {
      if (last_load_ >= 0) awaited_.push_back(last_load_);
      last_load_ = program_.add({.stream = loader_stream, .work = shared_.load, .microbatch = pass.microbatch});
    }
    std::vector<Run>& runs = runs_;
    runs = shared_.model.chunks[position];
    if (!forward) {
      std::erase_if(runs, [&](const Run& run) { return shared_.model.is_teacher(run); });
      std::ranges::reverse(runs);
    }
    if (runs.empty() || (job_.parallelism.pipeline > 1 && pass.kind != Pass::Kind::weights))
      add_block(shared_.pass_overhead, 1, pass.microbatch);
    if (gathers_in(pass) || reduces_in(pass)) {
      write_units_with_collectives(pass, runs);
    } else {
      for (const auto& run : runs) add_block(Shared::block_of(run.unit, pass.kind), run.count, pass.microbatch);
    }
    if (!in_pipeline(position + step)) return;
    Operation send = message(Type::exchange, goes_down ? forward_sends : backward_sends,
                             goes_down ? to_next_stage : to_previous_stage, position + step);
    send.after = {last_block_};
    const int sent = program_.add(std::move(send));
    if (!stack_.overlap_pipeline) awaited_.push_back(sent);
  }

  void write_update() {
    const StageWeights weights = stage_weights(job_, shared_.model, stage_);
    if (!job_.reshards(2) && !stack_.overlap_gradients) reduce(weights, last_block_, true);
    if (job_.directions() > 1) {
      const double shared = weights.updated(job_).trained * (job_.parallelism.zero > 0 ? 2 : 1);
      add_collective({Collective::all_reduce, mirror_group, shared * job_.reduce_width()}, last_block_);
    } else if (job_.model.tied_embeddings && program_.communicators[mirror_group] >= 0) {
      if (sync_) await_collectives();
      add_collective(
          {Collective::all_reduce, mirror_group, shared_.model.units.front().dense.trained * stack_.reduce_width},
          last_block_);
    }
    await_collectives();
    add_block(shared_.graph.add(optimizer_step(job_, weights)), 1, -1);
    Seconds idle = stack_.step_overhead;
    if (job_.parallelism.zero > 0 && !job_.reshards(3)) {
      if (!stack_.overlap_parameters) gather(weights, last_block_);
      if (job_.shards() > 1) idle += weights.dense.tensors * job_.shards() * stack_.slice_call;
    }
    if (last_load_ >= 0) awaited_.push_back(last_load_);
    add_block(shared_.graph.add(Block{.name = "end of step", .activity = Activity::host, .delay = idle}), 1, -1);
  }

  Shared& shared_;
  const Training& job_;
  const Software& stack_;
  Program& program_;
  int stage_;
  std::optional<GradientWriter> sync_;
  std::vector<int> awaited_;
  std::vector<Run> runs_;  // Of the pass in hand.
  int last_block_ = -1;
  int last_collective_ = -1;
  int last_load_ = -1;
};

}  // namespace

Block whole_backward(const Unit& unit, const Recipe& job) {
  if (job.directions() == 1) return {};
  Block whole = unit.backward;
  whole.phases.insert(whole.phases.end(), unit.weight_gradients.phases.begin(), unit.weight_gradients.phases.end());
  whole.issue_time += unit.weight_gradients.issue_time;
  return whole;
}

std::array<Exchange, 2> gathers_of(const Training& training, const StageWeights& weights) {
  // ZeRO 3 shards frozen weights too; the lower stages only send what the optimizer changed.
  const auto size = [&](const Weights& part) {
    return training.reshards(3) ? part.stored : part.trained * topology::width(training.base_precision());
  };
  return {among(training.shards(), Collective::all_gather, shard_group, size(weights.dense)),
          among(training.expert_replicas(), Collective::all_gather, expert_shard_group, size(weights.experts))};
}

std::array<Exchange, 2> reductions_of(const Training& training, const StageWeights& weights) {
  const Collective op = training.parallelism.zero == 0 ? Collective::all_reduce : Collective::reduce_scatter;
  const Bytes width = training.reduce_width();
  return {among(training.shards(), op, shard_group, weights.dense.trained * width),
          among(training.expert_replicas(), op, expert_shard_group, weights.experts.trained * width)};
}

StepGraph lower_step(const Training& training) {
  StepGraph stages;
  add_stages(training, stages);
  return lower_step(training, std::move(stages));
}

StepGraph lower_step(const Training& training, StepGraph stages) {
  Shared shared{training, lower_transformer(training), std::move(stages)};
  for (const auto* units : {&shared.model.units, &shared.model.teacher_units}) {
    for (const auto& unit : *units) {
      for (const Block& block : {unit.forward, unit.backward, unit.weight_gradients, whole_backward(unit, training)})
        shared.graph.add(block);
    }
  }
  const Seconds overhead = training.software.on_the_host(training.software.pass_overhead);
  shared.pass_overhead = shared.graph.add(Block{.name = "schedule", .activity = Activity::host, .delay = overhead});
  if (training.input_rate) {
    const Seconds load(training.batch.micro / training.input_rate->value());
    shared.load = shared.graph.add(Block{.name = "load", .activity = Activity::input_stall, .delay = load});
  }
  for (int stage = 0; stage < training.parallelism.pipeline; ++stage) StageWriter(shared, stage).write();
  return std::move(shared.graph);
}

}  // namespace racktwin::workloads
