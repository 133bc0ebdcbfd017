#include "gpu/collectives.hpp"

#include <nccl.h>

#include <algorithm>
#include <atomic>
#include <cstring>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <stdexcept>
#include <thread>
#include <vector>

#include "gpu/gemm.hpp"
#include "gpu/nccl_library.hpp"
#include "gpu/power.hpp"

namespace racktwin::bench {
namespace {

constexpr Duration patience{300};

void check(ncclResult_t status, const char* what) {
  if (status == ncclSuccess) return;
  throw std::runtime_error(std::string("NCCL failed while ") + what + ": " + nccl().get_error_string(status) +
                           "; NCCL_DEBUG=WARN tells more");
}

/// One communicator over every GPU, with this process's part of it.
class World {
 public:
  World(const std::deque<Device>& devices, const Peers& peers, const Options& options)
      : size(peers.count * static_cast<int>(devices.size())) {
    ncclUniqueId id{};
    if (peers.rank == 0) check(nccl().get_unique_id(&id), "starting");
    const std::string shared = peers.share({id.internal, sizeof id.internal}, options.out, patience);
    std::memcpy(id.internal, shared.data(), std::min(shared.size(), sizeof id.internal));
    for (const Device& device : devices) {
      device.select();
      members_.push_back({device, peers.rank * static_cast<int>(devices.size()) + static_cast<int>(members_.size()),
                          nullptr, allocate(sizeof(float))});
    }
    in_group([&](Member& member) {
      check(nccl().comm_init_rank(&member.communicator, size, id, member.rank), "joining the other ranks");
    });
    if (peers.rank == 0) std::filesystem::remove(peers.shared_file(options.out));
    double least_free = 1e18;
    for (const Device& device : devices) least_free = std::min(least_free, static_cast<double>(device.free_bytes()));
    largest = std::min(4096 * mebibyte, static_cast<std::size_t>(-largest_of_all(-least_free) / 4));
  }
  World(const World&) = delete;
  World& operator=(const World&) = delete;
  ~World() {
    // Unlike destroying, aborting does not wait for ranks that have been interrupted.
    for (const Member& member : members_) nccl().comm_abort(member.communicator);
  }

  /// Each rank sends its number plus one, so that every result is known. NCCL's time does not depend on the values.
  void prepare(std::size_t bytes) {
    share_ = bytes / sizeof(float) / size / 4 * 4;
    for (Member& member : members_) {
      member.device.select();
      member.input.reset();
      member.output.reset();
      member.input = allocate(bytes);
      member.output = allocate(bytes);
      fill_constant(floats(member.input), count(), static_cast<float>(member.rank + 1), member.device.stream());
      fill_constant(floats(member.output), count(), 0, member.device.stream());
    }
  }

  [[nodiscard]] std::size_t count() const { return share_ * size; }

  /// On the slowest GPU of all, so that every process gets the same samples and stops with the others. Each GPU has a
  /// thread, since one thread that launched for all of them would take longer than a small collective does. `beside` is
  /// given the GPU's position after each call.
  Duration time(const std::string& op, int calls, const std::function<void(std::size_t)>& beside = {}) {
    std::atomic<std::size_t> ready = 0;
    const auto on_one = [&](std::size_t position) {
      const Member& member = members_[position];
      for (++ready; ready < members_.size();) std::this_thread::yield();
      member.device.select();
      enqueue(op, member, member.device.stream());  // It brings the GPUs into step, and is not timed.
      member.device.begin_timing();
      for (int i = 0; i < calls; ++i) {
        enqueue(op, member, member.device.side_stream());
        if (beside) beside(position);
      }
      member.device.end_timing();
      return member.device.elapsed();
    };

    std::vector<std::future<Duration>> times;
    times.reserve(members_.size());
    while (times.size() < members_.size()) times.push_back(std::async(std::launch::async, on_one, times.size()));
    Duration longest{};
    for (auto& each : times) longest = std::max(longest, each.get());
    return Duration(largest_of_all(longest.count()));
  }

  void verify(const std::string& op) {
    const bool right = std::all_of(members_.begin(), members_.end(),
                                   [&](const Member& member) { return has_right_result(op, member); });
    if (largest_of_all(right ? 0 : 1) > 0) throw WrongResult();
  }

  const int size;
  std::size_t largest = 0;  // Message that every GPU has room for.

 private:
  struct Member {
    const Device& device;
    int rank;
    ncclComm_t communicator;
    Memory scalar;
    Memory input{nullptr, cudaFree};
    Memory output{nullptr, cudaFree};
  };

  void enqueue(const std::string& op, const Member& member, cudaStream_t stream) const {
    check(nccl().group_start(), "grouping calls");
    check(call(op, member, stream), "communicating");
    check(nccl().group_end(), "grouping calls");
  }

  /// Odd ranks get three times what even ones do, as popular experts would.
  ncclResult_t exchange_unevenly(const Member& member, int peer, cudaStream_t stream) const {
    const auto share_of = [&](int rank) { return rank % 2 == 1 ? share_ : share_ / 3; };
    const ncclResult_t sent =
        nccl().send(floats(member.input) + peer * share_, share_of(peer), ncclFloat, peer, member.communicator, stream);
    return sent != ncclSuccess ? sent
                               : nccl().recv(floats(member.output) + peer * share_, share_of(member.rank), ncclFloat,
                                             peer, member.communicator, stream);
  }

  void in_group(const std::function<void(Member&)>& call_on) {
    check(nccl().group_start(), "grouping calls");
    for (Member& member : members_) {
      member.device.select();
      call_on(member);
    }
    check(nccl().group_end(), "grouping calls");
  }

  double largest_of_all(double own) {
    auto value = static_cast<float>(own);
    for (const Member& member : members_) {
      member.device.select();
      bench::check(
          cudaMemcpyAsync(member.scalar.get(), &value, sizeof value, cudaMemcpyHostToDevice, member.device.stream()),
          "agreeing with the other ranks");
    }
    in_group([&](Member& member) {
      check(nccl().all_reduce(member.scalar.get(), member.scalar.get(), 1, ncclFloat, ncclMax, member.communicator,
                              member.device.stream()),
            "agreeing with the other ranks");
    });
    for (const Member& member : members_) {
      member.device.select();
      bench::check(
          cudaMemcpyAsync(&value, member.scalar.get(), sizeof value, cudaMemcpyDeviceToHost, member.device.stream()),
          "agreeing with the other ranks");
      bench::check(cudaStreamSynchronize(member.device.stream()), "agreeing with the other ranks");
    }
    return value;
  }

  ncclResult_t exchange(const Member& member, int to, int from, std::size_t floats_each, bool in_shares,
                        cudaStream_t stream) const {
    const ncclResult_t sent = nccl().send(floats(member.input) + (in_shares ? to * share_ : 0), floats_each, ncclFloat,
                                          to, member.communicator, stream);
    return sent != ncclSuccess ? sent
                               : nccl().recv(floats(member.output) + (in_shares ? from * share_ : 0), floats_each,
                                             ncclFloat, from, member.communicator, stream);
  }

  ncclResult_t call(const std::string& op, const Member& member, cudaStream_t stream) const {
    void* const in = member.input.get();
    void* const out = member.output.get();
    if (op == "all_reduce") return nccl().all_reduce(in, out, count(), ncclFloat, ncclSum, member.communicator, stream);
    if (op == "all_gather") return nccl().all_gather(in, out, share_, ncclFloat, member.communicator, stream);
    if (op == "reduce_scatter")
      return nccl().reduce_scatter(in, out, share_, ncclFloat, ncclSum, member.communicator, stream);
    if (op == "broadcast") return nccl().broadcast(in, out, count(), ncclFloat, 0, member.communicator, stream);
    if (op == "sendrecv")
      return exchange(member, (member.rank + 1) % size, (member.rank + size - 1) % size, count(), false, stream);
    ncclResult_t status = ncclSuccess;
    for (int peer = 0; peer < size && status == ncclSuccess; ++peer)
      status = op == "all_to_all" ? exchange(member, peer, peer, share_, true, stream)
                                  : exchange_unevenly(member, peer, stream);
    return status;
  }

  [[nodiscard]] bool has_right_result(const std::string& op, const Member& member) const {
    // Sums of whole numbers are exact in a float up to 2^24, which is 5,792 ranks.
    const double sum = size * (size + 1.0) / 2;
    if (sum > 1 << 24 && op.find("reduce") != std::string::npos) return true;
    return member.device.passes([&](unsigned* flag) {
      const auto expect = [&](std::size_t first, std::size_t length, double value) {
        count_mismatches(floats(member.output) + first, nullptr, static_cast<float>(value), length, flag,
                         member.device.stream());
      };
      if (op == "all_reduce" || op == "reduce_scatter") return expect(0, op == "all_reduce" ? count() : share_, sum);
      if (op == "broadcast" || op == "sendrecv")
        return expect(0, count(), op == "broadcast" ? 1 : (member.rank + size - 1) % size + 1);
      for (int peer = 0; peer < size; ++peer)
        expect(peer * share_, op == "uneven" && member.rank % 2 == 0 ? share_ / 3 : share_, peer + 1);
    });
  }

  std::deque<Member> members_;
  std::size_t share_ = 0;  // Floats for each rank, in whole 16 bytes as in nccl-tests.
};

/// Several calls run back to back, as in nccl-tests, so that the ranks' skew at the start counts for little.
bool measure_collective(World& world, Measurement& row, const StoppingRule& rule) {
  world.prepare(row.bytes);
  row.bytes = world.count() * sizeof(float);
  if (row.bytes == 0) return false;
  const int calls = row.bytes < 64 * mebibyte ? 50 : 8;
  StoppingRule for_each_call = rule;
  for_each_call.budget /= calls;
  for_each_call.least_time /= calls;
  row.timing = repeat(for_each_call, [&] { return world.time(row.variant, calls) / calls; });
  world.verify(row.variant);
  return true;
}

bool measure_overlap(World& world, const std::deque<Device>& devices, Measurement& row, const StoppingRule& rule) {
  world.prepare(row.bytes);
  std::deque<Gemm> gemms;
  for (const Device& device : devices) gemms.emplace_back(device, "fp16", busy_shape);
  row.timing = repeat(rule, [&] {
    return world.time("all_reduce", 1, [&](std::size_t gpu) {
      if (row.variant != "collective") gemms[gpu].enqueue();
    });
  });
  world.verify("all_reduce");
  return true;
}

}  // namespace

void add_collectives(Session& session, const std::deque<Device>& devices, const Peers& peers, const Options& options,
                     const Telemetry* telemetry) {
  if (peers.count == 1 && devices.size() == 1) return session.skip("collectives", "there is one GPU");
  if (!nccl().is_loaded) return session.skip("collectives", "libnccl.so.2 was not found; set NCCL_HOME");
  int version = 0;
  check(nccl().get_version(&version), "reading its version");
  session.describe("nccl", std::to_string(version));
  const auto world = std::make_shared<World>(devices, peers, options);
  const auto row_of = [&](const char* kind, const char* variant, std::size_t bytes) {
    return Measurement{kind, variant, {}, bytes, world->size, peers.count / peers.local_count};
  };
  for (const char* op : {"all_reduce", "all_gather", "reduce_scatter", "all_to_all", "broadcast", "sendrecv"}) {
    for (const std::size_t bytes : growing_sizes(1024, world->largest, 4)) {
      session.add(row_of("collective", op, bytes), [world](Measurement& row, const StoppingRule& rule) {
        return measure_collective(*world, row, rule);
      });
    }
  }
  session.add(row_of("all-to-all", "uneven", 128 * mebibyte),
              [world](Measurement& row, const StoppingRule& rule) { return measure_collective(*world, row, rule); });
  for (const char* variant : {"collective", "compute-and-collective"}) {
    session.add(row_of("overlap", variant, 128 * mebibyte),
                [world, &devices](Measurement& row, const StoppingRule& rule) {
                  return measure_overlap(*world, devices, row, rule);
                });
  }
  session.add(row_of("power", "communication", 256 * mebibyte),
              [world, telemetry](Measurement& row, const StoppingRule& rule) {
                world->prepare(row.bytes);
                return measure_draw(
                    telemetry, [&] { return world->time("all_reduce", 20); }, row, rule);
              });
}

}  // namespace racktwin::bench
