#include "power/gpu_power.hpp"

#include <algorithm>
#include <cmath>

namespace racktwin::power {
namespace {

using topology::GpuPower;

Watts above_idle(const GpuPower& gpu, double share) { return std::max(Watts(1e-9), share * gpu.limit - gpu.idle); }

double dynamic_share(const GpuPower& gpu, double clock) {
  return std::pow(std::max(clock, gpu.knee_clock), gpu.clock_exponent) * std::min(1.0, clock / gpu.knee_clock);
}

}  // namespace

double clock_under(const GpuPower& gpu, double share, Watts cap) {
  const double allowed = (cap - gpu.idle) / above_idle(gpu, share);
  const double at_knee = dynamic_share(gpu, gpu.knee_clock);
  const double clock =
      allowed > at_knee ? std::pow(allowed, 1 / gpu.clock_exponent) : gpu.knee_clock * allowed / at_knee;
  return std::clamp(clock, gpu.lowest_clock, 1.0);
}

Watts draw_under(const GpuPower& gpu, double share, Watts cap) {
  return gpu.idle + above_idle(gpu, share) * dynamic_share(gpu, clock_under(gpu, share, cap));
}

Watts most_draw(const GpuPower& gpu, Watts cap) { return std::max(cap, draw_under(gpu, gpu.compute_share, cap)); }

Watts mean_draw(const GpuPower& gpu, const Duty& duty, Watts cap) {
  return duty.compute * draw_under(gpu, gpu.compute_share, cap) +
         duty.memory * draw_under(gpu, duty.memory_share.value_or(gpu.memory_share), cap) +
         duty.communication * draw_under(gpu, gpu.communication_share, cap) +
         (1 - duty.compute - duty.memory - duty.communication) * gpu.idle;
}

double share_under_load(const GpuPower& gpu, Bandwidth traffic, double tensor_share) {
  const double for_memory = traffic / topology::streaming_rate * (gpu.streaming / gpu.limit);
  const double for_products = tensor_share * (gpu.compute_share - gpu.communication_share);
  return std::min(gpu.compute_share, gpu.communication_share + for_memory + for_products);
}

topology::Gpu capped(topology::Gpu gpu, Watts cap) {
  const double clock = clock_under(gpu.power, gpu.power.compute_share, cap);
  auto& kernels = gpu.kernels;
  for (double* efficiency : {&kernels.gemm_efficiency, &kernels.sustained_efficiency, &kernels.attention_efficiency,
                             &kernels.portable_attention_efficiency}) {
    *efficiency *= clock;
  }
  kernels.memory_efficiency *= clock_under(gpu.power, gpu.power.memory_share, cap);
  return gpu;
}

}  // namespace racktwin::power
