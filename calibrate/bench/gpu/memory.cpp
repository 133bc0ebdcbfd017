#include "gpu/memory.hpp"

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "gpu/gemm.hpp"

namespace racktwin::bench {
namespace {

constexpr int launches = 256;

Memory random_floats(const Device& device, std::size_t bytes) {
  device.select();
  Memory memory = allocate(bytes);
  fill_random(memory.get(), bytes / sizeof(float), Element::fp32, 3, device.stream());
  check(cudaStreamSynchronize(device.stream()), "making random data");
  return memory;
}

void require_equal(const Device& device, const Memory& one, const Memory& other, std::size_t bytes) {
  device.require([&](unsigned* flag) {
    count_mismatches(floats(one), floats(other), 0, bytes / sizeof(float), flag, device.stream());
  });
}

Memory allocate_on_host(std::size_t bytes, bool pinned) {
  void* data = pinned ? nullptr : std::malloc(bytes);
  if (pinned) check(cudaMallocHost(&data, bytes), "pinning host memory");
  if (data == nullptr) throw std::bad_alloc();
  const auto release = [](void* unpinned) {
    std::free(unpinned);
    return cudaSuccess;
  };
  return {data, pinned ? cudaFreeHost : +release};
}

void copy(const Memory& to, const Memory& from, std::size_t bytes, cudaStream_t stream) {
  check(cudaMemcpyAsync(to.get(), from.get(), bytes, cudaMemcpyDefault, stream), "copying");
}

/// `bytes` counts what is read and what is written.
bool measure_memory(const Device& device, int stride, Measurement& row, const StoppingRule& rule) {
  const Memory from = random_floats(device, row.bytes / 2);
  const Memory to = allocate(row.bytes / 2);
  row.timing = repeat(rule, [&] {
    return device.time(
        [&] { copy_strided(floats(from), floats(to), row.bytes / 2 / sizeof(float), stride, device.stream()); });
  });
  require_equal(device, from, to, row.bytes / 2);
  return true;
}

bool measure_probe(const Device& device, void (*probe)(float*, int, int, cudaStream_t), int degree, Measurement& row,
                   const StoppingRule& rule) {
  const int blocks = 8 * device.properties.multiProcessorCount;
  const std::size_t count = static_cast<std::size_t>(blocks) * probe_threads;
  device.select();
  const Memory sums = allocate(count * sizeof(float));
  row.timing = repeat(rule, [&] { return device.time([&] { probe(floats(sums), blocks, degree, device.stream()); }); });
  device.require(
      [&](unsigned* flag) { count_mismatches(floats(sums), nullptr, probe_iterations, count, flag, device.stream()); });
  return true;
}

bool measure_launch(const Device& device, Measurement& row, const StoppingRule& rule) {
  row.timing = repeat(rule, [&] {
    return device.time([&] {
      for (int i = 0; i < launches; ++i) launch_empty(device.stream());
    }) / launches;
  });
  return true;
}

/// Data goes to `far`, which `allocate_far` makes, and comes back. One of the two ways is timed.
bool measure_round_trip(const Device& device, const std::function<Memory()>& allocate_far, bool outward,
                        Measurement& row, const StoppingRule& rule) {
  const Memory far = allocate_far();
  const Memory original = random_floats(device, row.bytes);
  const Memory returned = allocate(row.bytes);
  const auto out = [&] { copy(far, original, row.bytes, device.stream()); };
  const auto back = [&] { copy(returned, far, row.bytes, device.stream()); };
  out();
  row.timing = repeat(rule, [&] { return outward ? device.time(out) : device.time(back); });
  back();
  require_equal(device, original, returned, row.bytes);
  return true;
}

bool measure_overlap(const Device& device, Measurement& row, const StoppingRule& rule) {
  const Gemm gemm(device, "fp16", busy_shape);
  const Memory host = allocate_on_host(row.bytes, true);
  const Memory target = random_floats(device, row.bytes);
  copy(host, target, row.bytes, device.stream());
  row.timing = repeat(rule, [&] {
    return device.time([&] {
      if (row.variant != "compute") copy(target, host, row.bytes, device.side_stream());
      if (row.variant != "copy") gemm.enqueue();
    });
  });
  if (row.variant != "copy") gemm.verify();
  return true;
}

void add_peer_copies(Session& session, const Device& device, const Device& peer) {
  int reachable = 0;
  check(cudaDeviceCanAccessPeer(&reachable, device.index, peer.index), "asking for peer access");
  if (reachable == 0) return session.skip("peer-to-peer copies", "the first two GPUs cannot reach each other");
  // Peer access lasts only as long as this process.
  device.select();
  check(cudaDeviceEnablePeerAccess(peer.index, 0), "enabling peer access");
  for (const std::size_t bytes : growing_sizes(4096, 256 * mebibyte, 16)) {
    session.add({"copy", "peer", {}, bytes, 2}, [&device, &peer](Measurement& row, const StoppingRule& rule) {
      return measure_round_trip(
          device, [&] { return random_floats(peer, row.bytes); }, true, row, rule);
    });
  }
}

}  // namespace

void add_kernel_probes(Session& session, const Device& device) {
  session.add({"launch", "empty"},
              [&device](Measurement& row, const StoppingRule& rule) { return measure_launch(device, row, rule); });
  for (const int stride : {1, 2, 8, 32}) {
    for (const std::size_t bytes : growing_sizes(stride == 1 ? mebibyte / 4 : 256 * mebibyte,
                                                 std::min(device.free_bytes() / 2, 4096 * mebibyte), 4)) {
      session.add({"memory", stride == 1 ? "coalesced" : "stride-" + std::to_string(stride), {}, bytes},
                  [&device, stride](Measurement& row, const StoppingRule& rule) {
                    return measure_memory(device, stride, row, rule);
                  });
    }
  }
  for (const auto& [kind, probe] : {std::pair{"bank-conflicts", &probe_banks}, {"divergence", &probe_divergence}}) {
    for (const int degree : {1, 2, 4, 8, 16, 32}) {
      session.add({kind, std::to_string(degree) + "-way"},
                  [&device, probe = probe, degree](Measurement& row, const StoppingRule& rule) {
                    return measure_probe(device, probe, degree, row, rule);
                  });
    }
  }
}

void add_copies(Session& session, const std::deque<Device>& devices) {
  const Device& device = devices.front();
  for (const bool pinned : {true, false}) {
    for (const bool to_host : {false, true}) {
      for (const std::size_t bytes : growing_sizes(4096, 256 * mebibyte, 16)) {
        session.add(
            {"copy", std::string(pinned ? "pinned" : "pageable") + (to_host ? "-to-host" : "-to-device"), {}, bytes},
            [&device, pinned, to_host](Measurement& row, const StoppingRule& rule) {
              return measure_round_trip(
                  device, [&] { return allocate_on_host(row.bytes, pinned); }, to_host, row, rule);
            });
      }
    }
  }
  if (devices.size() > 1) {
    add_peer_copies(session, device, devices[1]);
  } else {
    session.skip("peer-to-peer copies", "this process has one GPU");
  }
  for (const char* variant : {"compute", "copy", "compute-and-copy"}) {
    session.add({"overlap", variant, {}, 32 * mebibyte},
                [&device](Measurement& row, const StoppingRule& rule) { return measure_overlap(device, row, rule); });
  }
}

}  // namespace racktwin::bench
