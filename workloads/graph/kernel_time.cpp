#include "workloads/graph/kernel_time.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace racktwin::workloads {
namespace {

using topology::Gpu;

struct Tile {
  double rows;
  double columns;

  /// Multiply-adds for each operand loaded.
  [[nodiscard]] constexpr double reuse() const { return rows * columns / (rows + columns); }
};

constexpr std::array<Tile, 11> tiles{{{256, 128},
                                      {128, 256},
                                      {192, 128},
                                      {128, 192},
                                      {128, 128},
                                      {128, 64},
                                      {64, 128},
                                      {64, 64},
                                      {64, 32},
                                      {32, 64},
                                      {16, 128}}};
constexpr double query_block = 128;

Seconds memory_time(Bytes traffic, const Gpu& gpu) {
  return traffic / (gpu.memory_bandwidth * gpu.kernels.memory_efficiency);
}

FlopRate rate(const Gpu& gpu, Precision precision, double efficiency) {
  const auto& traits = gpu.kernels;
  const double of_format = topology::element_of(precision) == Precision::fp4 ? traits.fp4_efficiency
                           : topology::is_quantized(precision)               ? traits.fp8_efficiency
                           : precision == Precision::fp32                    ? traits.fp32_efficiency
                                                                             : 1;
  return gpu.peak.of(precision) * efficiency * std::min(of_format, 1 / efficiency);
}

/// A matrix unit holds a square of one operand, and needs as long to load the next as so many rows take to pass.
Seconds systolic_time(const Gemm& gemm, const Gpu& gpu) {
  const double side = gpu.kernels.systolic_size;
  const auto passes = [&](double streamed, double held) { return std::max(streamed, side) * std::ceil(held / side); };
  const double rows = gemm.batch * std::ceil(gemm.k / side) * std::min(passes(gemm.m, gemm.n), passes(gemm.n, gemm.m));
  return Flops(2 * side * side * std::max(rows, side * gpu.multiprocessors)) /
         rate(gpu, gemm.precision, gpu.kernels.gemm_efficiency);
}

/// The library picks the tile and the split of K that end first. Tiles are padded to size and run in whole waves.
Seconds tiled_time(const Gemm& gemm, const Gpu& gpu) {
  const auto& traits = gpu.kernels;
  const FlopRate per_processor = rate(gpu, gemm.precision, traits.gemm_efficiency) / gpu.multiprocessors;
  const double prologue = traits.tile_prologue * (Bytes(2) / topology::width(gemm.precision));
  // Without tensor cores, operands are needed so much more slowly that small tiles are starved less.
  const bool is_plain = gemm.precision == Precision::fp32 && gpu.peak.fp16 > 2 * gpu.peak.fp32;
  const double reuse = traits.tile_reuse * (is_plain ? 2 * (gpu.peak.fp32 / gpu.peak.fp16) : 1);
  Seconds best(std::numeric_limits<double>::infinity());
  for (const Tile& tile : tiles) {
    const double count = gemm.batch * std::ceil(gemm.m / tile.rows) * std::ceil(gemm.n / tile.columns);
    const double starved = (1 + reuse / tile.reuse()) / (1 + reuse / tiles.front().reuse());
    for (const double split : {1, 2, 3, 4, 8}) {
      if (split > 1 && count >= gpu.multiprocessors) break;
      const Flops padded(2 * tile.rows * tile.columns * (gemm.k / split + prologue * (split > 1 ? 2 : 1)));
      best = std::min(best, std::ceil(count * split / gpu.multiprocessors) * starved * padded / per_processor);
    }
  }
  return best;
}

Seconds compute_time(Gemm gemm, const Gpu& gpu, double speed, bool alone) {
  if (gemm.sparse) {
    gemm.k /= 2;
    speed *= gpu.kernels.sparse_efficiency;
  }
  const Seconds boosted = gpu.kernels.systolic_size > 0 ? systolic_time(gemm, gpu) : tiled_time(gemm, gpu);
  Seconds throttling =
      std::max(Seconds{}, gemm.flops() / rate(gpu, gemm.precision, gpu.kernels.sustained_efficiency) - boosted);
  if (alone) throttling *= boosted / (boosted + gpu.kernels.boost_time);
  return (boosted + throttling) / speed;
}

KernelTime longer_of(Seconds compute, Bytes traffic, const Gpu& gpu) {
  const Seconds memory = memory_time(traffic, gpu);
  return {gpu.kernels.launch + std::max(compute, memory), compute > memory};
}

Bytes traffic_of(const Gemm& gemm) {
  const Bytes width = topology::width(gemm.precision);
  const Bytes weight = stored_width(gemm.weight_width > Bytes{} ? gemm.weight_width : width, gemm.sparse);
  const Bytes operands = gemm.k * (gemm.m * width + gemm.n * weight);
  return gemm.batch * (operands + gemm.m * gemm.n * gemm.output_width);
}

KernelTime gemm_time(const Gemm& gemm, const Gpu& gpu, double speed, bool alone, double read_speed = 1) {
  return longer_of(compute_time(gemm, gpu, speed, alone), traffic_of(gemm) / read_speed, gpu);
}

/// Serving stacks have kernels of their own for thin products and for experts.
KernelTime served_time(const Gemm& gemm, const Gpu& gpu, const Software& stack) {
  double speed = stack.gemm_speed;
  double read_speed = stack.serving.weight_speed * gpu.kernels.serving_efficiency;
  if (gemm.use == Gemm::Use::served_experts) {
    speed *= stack.serving.expert_speed * gpu.kernels.served_expert_efficiency;
    read_speed *= stack.serving.expert_read_speed * gpu.kernels.served_expert_efficiency;
  }
  return gemm_time(gemm, gpu, speed, false, read_speed);
}

KernelTime grouped_time(const Gemm& gemm, const Gpu& gpu, double speed) {
  KernelTime taken = gemm_time(gemm, gpu, speed * gpu.kernels.grouped_efficiency, false);
  taken.time += gemm.batch * gpu.kernels.group_launch;
  return taken;
}

/// With one query to a sequence there is too little work in flight for the products to hide the reads.
KernelTime cached_attention_time(const CachedAttention& kernel, const Gpu& gpu, const ServingTraits& stack) {
  return {gpu.kernels.launch + memory_time(kernel.cache, gpu) / (stack.cache_speed * gpu.kernels.serving_efficiency) +
              kernel.work / rate(gpu, kernel.precision, gpu.kernels.gemm_efficiency * stack.decode_speed),
          false};
}

KernelTime attention_time(const FlashAttention& kernel, const Gpu& gpu, const Software& stack) {
  const auto& traits = gpu.kernels;
  const double efficiency = stack.attention_speed * (stack.native_attention ? traits.attention_efficiency
                                                                            : traits.portable_attention_efficiency);
  // The softmax costs the same for every head size, and sizes are padded to a multiple of 32.
  const double depth = std::ceil(kernel.head_dim / 32) * 32 + traits.softmax_depth;
  const double head_cost = depth / (128 + traits.softmax_depth) * 128 / kernel.head_dim;
  // Causal blocks differ in length, so on average half a wave runs on alone at the end.
  const double blocks = kernel.heads * std::ceil(kernel.queries / query_block);
  const double padding = (blocks + gpu.multiprocessors / 2.0) * query_block / (kernel.heads * kernel.queries);
  const Flops issued = kernel.flops() * head_cost * padding * (1 + traits.attention_prologue / kernel.keys);
  const FlopRate speed = topology::is_quantized(kernel.precision)
                             ? rate(gpu, Precision::bf16, efficiency) * traits.fp8_attention_gain
                             : rate(gpu, kernel.precision, efficiency);
  return {traits.launch + issued / speed, true};
}

KernelTime usual_time(const Kernel& kernel, const Gpu& gpu, const Software& software) {
  if (const auto* gemm = std::get_if<Gemm>(&kernel)) {
    if (gemm->use != Gemm::Use::training) return served_time(*gemm, gpu, software);
    return gemm->grouped ? grouped_time(*gemm, gpu, software.gemm_speed)
                         : gemm_time(*gemm, gpu, software.gemm_speed, false);
  }
  if (const auto* attention = std::get_if<FlashAttention>(&kernel)) return attention_time(*attention, gpu, software);
  if (const auto* filter = std::get_if<Convolution>(&kernel))
    return longer_of(compute_time(filter->product, gpu, software.convolution_speed, false), filter->traffic, gpu);
  if (const auto* cached = std::get_if<CachedAttention>(&kernel))
    return cached_attention_time(*cached, gpu, software.serving);
  if (const auto* recorded = std::get_if<Recorded>(&kernel)) return {recorded->time, recorded->tensor_bound};
  return {gpu.kernels.launch + memory_time(std::get<Elementwise>(kernel).traffic, gpu), false};
}

}  // namespace

KernelTime kernel_time(const Kernel& kernel, const Gpu& gpu, const Software& software) {
  const KernelTime usual = usual_time(kernel, gpu, software);
  return {usual.time / software.kernel_speed, usual.tensor_bound};
}

KernelLoad kernel_load(const Kernel& kernel, const Gpu& gpu, const Software& software) {
  if (const auto* gemm = std::get_if<Gemm>(&kernel))
    return {traffic_of(*gemm), gemm->flops() / rate(gpu, gemm->precision, gpu.kernels.sustained_efficiency)};
  if (const auto* elementwise = std::get_if<Elementwise>(&kernel)) return {.traffic = elementwise->traffic};

  const auto [time, tensor_bound] = kernel_time(kernel, gpu, software);
  if (tensor_bound) return {.tensor_time = time};
  const auto* filter = std::get_if<Convolution>(&kernel);
  return {.traffic = filter != nullptr ? filter->traffic : Bytes{}};
}

KernelTime lone_gemm_time(const Gemm& gemm, const Gpu& gpu) {
  KernelTime taken = gemm_time(gemm, gpu, 1, true);
  if (gemm.precision == Precision::fp8)
    taken.time +=
        gpu.kernels.lone_cast_passes * (gpu.kernels.launch + memory_time(gemm.m * gemm.k * Bytes(2 + 1), gpu));
  return taken;
}

}  // namespace racktwin::workloads
