#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <cstdint>

/// Launches of the benchmark's own kernels. Each is asynchronous on `stream`.
namespace racktwin::bench {

enum class Element { fp32, fp16, bf16, fp8 };

inline constexpr int probe_threads = 256;
inline constexpr int probe_iterations = 4096;

/// Values from -1 to 1. Zeros would draw less power, and so run faster than real data does.
void fill_random(void* data, std::size_t count, Element element, std::uint32_t seed, cudaStream_t stream);
void fill_constant(float* data, std::size_t count, float value, cudaStream_t stream);

/// Copies `count` floats, a power of two. Neighbouring threads are `stride` floats apart, and with 1 move 16 bytes
/// each.
void copy_strided(const float* from, float* to, std::size_t count, int stride, cudaStream_t stream);

/// Each thread sums `probe_iterations` ones from shared memory, with `ways` threads of a warp on each bank.
void probe_banks(float* sums, int blocks, int ways, cudaStream_t stream);
/// Each thread counts to `probe_iterations`, with a warp's threads on `paths` different branches.
void probe_divergence(float* sums, int blocks, int paths, cudaStream_t stream);
void launch_empty(cudaStream_t stream);

/// Sets `*mismatches` if any float differs from `expected`'s, or from `constant` if that is null.
void count_mismatches(const float* data, const float* expected, float constant, std::size_t count, unsigned* mismatches,
                      cudaStream_t stream);

/// Sets `*mismatches` if any is wrong among 256 elements of the m x n `product` of `left` (m x k) and the transpose
/// of `right` (n x k), all row-major.
void check_product(const void* left, const void* right, Element operands, const void* product, Element result,
                   std::int64_t m, std::int64_t n, std::int64_t k, unsigned* mismatches, cudaStream_t stream);

}  // namespace racktwin::bench
