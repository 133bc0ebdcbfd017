#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#include "gpu/kernels.hpp"

namespace racktwin::bench {
namespace {

constexpr int threads = 256;
constexpr int sweeping_blocks = 4096;
constexpr int banks = 32;

__device__ std::size_t thread_index() { return static_cast<std::size_t>(blockIdx.x) * blockDim.x + threadIdx.x; }
__device__ std::size_t thread_count() { return static_cast<std::size_t>(gridDim.x) * blockDim.x; }

__device__ std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

__device__ float load(const void* data, std::size_t at, Element element) {
  if (element == Element::fp16) return __half2float(static_cast<const __half*>(data)[at]);
  if (element == Element::bf16) return __bfloat162float(static_cast<const __nv_bfloat16*>(data)[at]);
  if (element == Element::fp8) return static_cast<float>(static_cast<const __nv_fp8_e4m3*>(data)[at]);
  return static_cast<const float*>(data)[at];
}

__global__ void random_kernel(void* data, std::size_t count, Element element, std::uint32_t seed) {
  for (std::size_t at = thread_index(); at < count; at += thread_count()) {
    const float value = static_cast<float>(scramble((at + 1) * 0x9e3779b97f4a7c15 + seed) >> 40) / (1 << 23) - 1;
    if (element == Element::fp32) static_cast<float*>(data)[at] = value;
    if (element == Element::fp16) static_cast<__half*>(data)[at] = __float2half(value);
    if (element == Element::bf16) static_cast<__nv_bfloat16*>(data)[at] = __float2bfloat16(value);
    if (element == Element::fp8) static_cast<__nv_fp8_e4m3*>(data)[at] = __nv_fp8_e4m3(value);
  }
}

__global__ void constant_kernel(float* data, std::size_t count, float value) {
  for (std::size_t at = thread_index(); at < count; at += thread_count()) data[at] = value;
}

__global__ void coalesced_kernel(const float4* __restrict__ from, float4* __restrict__ to, std::size_t count) {
  if (thread_index() < count) to[thread_index()] = from[thread_index()];
}

/// Passes over the buffer `stride` times, each a float further on, so that every float is copied once.
__global__ void strided_kernel(const float* __restrict__ from, float* __restrict__ to, std::size_t count, int stride,
                               int log2_count) {
  if (thread_index() >= count) return;
  const std::size_t spaced = thread_index() * stride;
  const std::size_t at = (spaced & (count - 1)) + (spaced >> log2_count);
  to[at] = from[at];
}

__global__ void bank_kernel(float* sums, int ways) {
  __shared__ float ones[banks * banks];
  for (unsigned at = threadIdx.x; at < banks * banks; at += blockDim.x) ones[at] = 1;
  __syncthreads();
  const volatile float* own = ones + threadIdx.x % banks * ways;
  float sum = 0;
#pragma unroll 16
  for (int i = 0; i < probe_iterations; ++i) sum += *own;
  sums[thread_index()] = sum;
}

__global__ void divergence_kernel(float* sums, int paths, float one) {
  float sum = 0;
  for (int path = 0; path < paths; ++path) {
    if (static_cast<int>(threadIdx.x) % paths == path) {
#pragma unroll 16
      for (int i = 0; i < probe_iterations; ++i) sum = fmaf(sum, one, one);
    }
    __syncwarp();  // Keeps the compiler from merging the paths into one loop.
  }
  sums[thread_index()] = sum;
}

__global__ void empty_kernel() {}

__global__ void mismatch_kernel(const float* data, const float* expected, float constant, std::size_t count,
                                unsigned* mismatches) {
  for (std::size_t at = thread_index(); at < count; at += thread_count()) {
    if (data[at] != (expected != nullptr ? expected[at] : constant)) atomicMax(mismatches, 1U);
  }
}

__global__ void product_kernel(const void* left, const void* right, Element operands, const void* product,
                               Element result, std::int64_t m, std::int64_t n, std::int64_t k, unsigned* mismatches) {
  const std::size_t at = scramble(threadIdx.x + 1) % static_cast<std::size_t>(m * n);
  float exact = 0;
  for (std::int64_t i = 0; i < k; ++i)
    exact += load(left, at / n * k + i, operands) * load(right, at % n * k + i, operands);
  // A sum of k products has a deviation of sqrt(k) / 3. Rounding stays far below a tenth of that, and a wrong sum does
  // not.
  if (!(fabsf(load(product, at, result) - exact) <= 0.033F * sqrtf(static_cast<float>(k)))) atomicMax(mismatches, 1U);
}

unsigned blocks_for(std::size_t count) { return static_cast<unsigned>((count + threads - 1) / threads); }

}  // namespace

void fill_random(void* data, std::size_t count, Element element, std::uint32_t seed, cudaStream_t stream) {
  random_kernel<<<sweeping_blocks, threads, 0, stream>>>(data, count, element, seed);
}

void fill_constant(float* data, std::size_t count, float value, cudaStream_t stream) {
  constant_kernel<<<sweeping_blocks, threads, 0, stream>>>(data, count, value);
}

void copy_strided(const float* from, float* to, std::size_t count, int stride, cudaStream_t stream) {
  if (stride == 1) {
    coalesced_kernel<<<blocks_for(count / 4), threads, 0, stream>>>(reinterpret_cast<const float4*>(from),
                                                                    reinterpret_cast<float4*>(to), count / 4);
  } else {
    strided_kernel<<<blocks_for(count), threads, 0, stream>>>(from, to, count, stride, __builtin_ctzll(count));
  }
}

void probe_banks(float* sums, int blocks, int ways, cudaStream_t stream) {
  bank_kernel<<<blocks, probe_threads, 0, stream>>>(sums, ways);
}

void probe_divergence(float* sums, int blocks, int paths, cudaStream_t stream) {
  divergence_kernel<<<blocks, probe_threads, 0, stream>>>(sums, paths, 1);
}

void launch_empty(cudaStream_t stream) { empty_kernel<<<1, 1, 0, stream>>>(); }

void count_mismatches(const float* data, const float* expected, float constant, std::size_t count, unsigned* mismatches,
                      cudaStream_t stream) {
  mismatch_kernel<<<sweeping_blocks, threads, 0, stream>>>(data, expected, constant, count, mismatches);
}

void check_product(const void* left, const void* right, Element operands, const void* product, Element result,
                   std::int64_t m, std::int64_t n, std::int64_t k, unsigned* mismatches, cudaStream_t stream) {
  product_kernel<<<1, threads, 0, stream>>>(left, right, operands, product, result, m, n, k, mismatches);
}

}  // namespace racktwin::bench
