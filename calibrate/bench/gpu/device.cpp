#include "gpu/device.hpp"

#include <array>
#include <functional>
#include <stdexcept>

namespace racktwin::bench {
namespace {

cudaDeviceProp select_and_describe(int index) {
  cudaDeviceProp properties{};
  check(cudaSetDevice(index), "selecting a GPU");
  check(cudaGetDeviceProperties(&properties, index), "reading a GPU's properties");
  return properties;
}

}  // namespace

void check(cudaError_t status, const char* what) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA failed while ") + what + ": " + cudaGetErrorString(status));
}

Memory allocate(std::size_t bytes) {
  void* data = nullptr;
  check(cudaMalloc(&data, bytes), "allocating memory");
  return {data, cudaFree};
}

Stream make_stream() {
  cudaStream_t stream = nullptr;
  check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "making a stream");
  return {stream, cudaStreamDestroy};
}

Event make_event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event), "making an event");
  return {event, cudaEventDestroy};
}

Device::Device(int number)
    : index(number),
      properties(select_and_describe(number)),
      stream_(make_stream()),
      side_stream_(make_stream()),
      start_(make_event()),
      side_end_(make_event()),
      end_(make_event()),
      flush_(allocate(flush_bytes())),
      flag_(allocate(sizeof(unsigned))) {}

std::size_t Device::free_bytes() const {
  std::size_t free = 0;
  std::size_t total = 0;
  select();
  check(cudaMemGetInfo(&free, &total), "reading the free memory");
  return free;
}

std::string pci_bus_id(int index) {
  std::array<char, 32> id{};
  check(cudaDeviceGetPCIBusId(id.data(), id.size(), index), "reading the PCI address");
  return id.data();
}

void Device::begin_timing() const {
  select();
  check(cudaMemsetAsync(flush_.get(), 0, flush_bytes(), stream()), "flushing the cache");
  check(cudaEventRecord(start_.get(), stream()), "starting a timer");
  check(cudaStreamWaitEvent(side_stream(), start_.get()), "starting a timer");
}

void Device::end_timing() const {
  select();
  check(cudaGetLastError(), "launching a kernel");
  check(cudaEventRecord(side_end_.get(), side_stream()), "stopping a timer");
  check(cudaStreamWaitEvent(stream(), side_end_.get()), "stopping a timer");
  check(cudaEventRecord(end_.get(), stream()), "stopping a timer");
}

Duration Device::elapsed() const {
  float milliseconds = 0;
  check(cudaEventSynchronize(end_.get()), "running a kernel");
  check(cudaEventElapsedTime(&milliseconds, start_.get(), end_.get()), "reading a timer");
  return Duration(milliseconds / 1e3);
}

Duration Device::time(const std::function<void()>& enqueue) const {
  begin_timing();
  enqueue();
  end_timing();
  return elapsed();
}

bool Device::passes(const std::function<void(unsigned*)>& enqueue_check) const {
  unsigned mismatches = 1;
  select();
  check(cudaMemsetAsync(flag_.get(), 0, sizeof mismatches, stream()), "checking a result");
  enqueue_check(static_cast<unsigned*>(flag_.get()));
  check(cudaGetLastError(), "checking a result");
  check(cudaMemcpyAsync(&mismatches, flag_.get(), sizeof mismatches, cudaMemcpyDeviceToHost, stream()),
        "checking a result");
  check(cudaStreamSynchronize(stream()), "checking a result");
  return mismatches == 0;
}

}  // namespace racktwin::bench
