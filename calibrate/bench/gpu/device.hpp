#pragma once

#include <cuda_runtime_api.h>

#include <functional>
#include <memory>
#include <string>

#include "harness/session.hpp"

namespace racktwin::bench {

inline constexpr std::size_t mebibyte = 1 << 20;

/// Throws with CUDA's own words and `what` was being done.
void check(cudaError_t status, const char* what);

using Memory = std::unique_ptr<void, cudaError_t (*)(void*)>;
using Stream = std::unique_ptr<CUstream_st, cudaError_t (*)(cudaStream_t)>;
using Event = std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)>;

/// These belong to the current device.
[[nodiscard]] Memory allocate(std::size_t bytes);
[[nodiscard]] Stream make_stream();
[[nodiscard]] Event make_event();

[[nodiscard]] inline float* floats(const Memory& memory) { return static_cast<float*>(memory.get()); }

/// It opens no context.
[[nodiscard]] std::string pci_bus_id(int index);

/// One GPU, with a stream to time work on and a second to run work beside it.
class Device {
 public:
  explicit Device(int number);

  void select() const { check(cudaSetDevice(index), "selecting a GPU"); }
  [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
  [[nodiscard]] cudaStream_t side_stream() const { return side_stream_.get(); }
  [[nodiscard]] std::size_t free_bytes() const;

  /// Device time from the start of what `enqueue` puts on either stream to the end of all of it. Overwriting a buffer
  /// larger than the L2 cache first makes it cold, and lets the host run ahead so that launching does not count.
  [[nodiscard]] Duration time(const std::function<void()>& enqueue) const;
  void begin_timing() const;
  void end_timing() const;
  [[nodiscard]] Duration elapsed() const;

  /// Runs a check from kernels.hpp with a flag to set, and tells whether it stayed clear.
  [[nodiscard]] bool passes(const std::function<void(unsigned*)>& enqueue_check) const;
  void require(const std::function<void(unsigned*)>& enqueue_check) const {
    if (!passes(enqueue_check)) throw WrongResult();
  }

  const int index;
  const cudaDeviceProp properties;

 private:
  [[nodiscard]] std::size_t flush_bytes() const { return 4 * static_cast<std::size_t>(properties.l2CacheSize); }

  Stream stream_;
  Stream side_stream_;
  Event start_;
  Event side_end_;
  Event end_;
  Memory flush_;
  Memory flag_;
};

}  // namespace racktwin::bench
