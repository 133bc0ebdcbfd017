#pragma once

#include <algorithm>

#include "workloads/graph/graph.hpp"
#include "workloads/graph/software.hpp"

namespace racktwin::workloads {

struct KernelTime {
  Seconds time;
  bool tensor_bound = false;  // Else bound by memory or its launch.
};

/// A kernel in a training loop, where the GPU stays at its power limit.
[[nodiscard]] KernelTime kernel_time(const Kernel& kernel, const topology::Gpu& gpu, const Software& software);

/// What a kernel asks of the parts of a GPU that draw its power.
struct KernelLoad {
  Bytes traffic;
  Seconds tensor_time;  // At their sustained rate.

  void add(const KernelLoad& other, double times) {
    traffic += times * other.traffic;
    tensor_time += times * other.tensor_time;
  }
};

[[nodiscard]] KernelLoad kernel_load(const Kernel& kernel, const topology::Gpu& gpu, const Software& software);

/// A 2:4 sparse matrix keeps half of its values, and two bits for the place of each.
[[nodiscard]] constexpr Bytes stored_width(Bytes dense, bool sparse) {
  return sparse ? (dense + Bytes(0.25)) / 2 : dense;
}

/// A microbenchmark's product, whose result has at least 16 bits.
[[nodiscard]] inline Gemm lone_gemm(double m, double n, double k, Precision precision) {
  return {m, n, k, 1, precision, std::max(Bytes(2), topology::width(precision))};
}

/// A GEMM as a microbenchmark sees it: a short one runs at the boost clock.
[[nodiscard]] KernelTime lone_gemm_time(const Gemm& gemm, const topology::Gpu& gpu);

}  // namespace racktwin::workloads
