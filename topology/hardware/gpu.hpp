#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/settings/settings.hpp"

namespace racktwin::topology {

enum class Precision { fp32, tf32, fp16, bf16, fp8, int8, fp4, fp64, mxfp8, nvfp4, mxfp4 };
inline core::Names names(Precision /*unused*/) {
  return {"fp32", "tf32", "fp16", "bf16", "fp8", "int8", "fp4", "fp64", "mxfp8", "nvfp4", "mxfp4"};
}

/// A format that is scaled in blocks runs at the rate of its elements.
[[nodiscard]] constexpr Precision element_of(Precision precision) {
  if (precision == Precision::mxfp8) return Precision::fp8;
  return precision == Precision::nvfp4 || precision == Precision::mxfp4 ? Precision::fp4 : precision;
}

/// The size of one matrix operand.
[[nodiscard]] constexpr Bytes width(Precision precision) {
  constexpr std::array widths{4.0, 4.0, 2.0, 2.0, 1.0, 1.0, 0.5, 8.0};
  return Bytes(widths[static_cast<std::size_t>(element_of(precision))]);
}

/// With its share of an 8-bit scale: one for each 32 values in the MX formats, and for each 16 in NVFP4 and plain fp4.
[[nodiscard]] constexpr Bytes scaled_width(Precision precision) {
  if (precision == Precision::mxfp8 || precision == Precision::mxfp4) return width(precision) + Bytes(1.0 / 32);
  return width(precision) + Bytes(element_of(precision) == Precision::fp4 ? 1.0 / 16 : 0);
}

/// Formats that only the layers' linear products use.
[[nodiscard]] constexpr bool is_quantized(Precision precision) { return width(precision) < Bytes(2); }

/// Dense rates. Zero means that the GPU lacks the format.
struct Peaks {
  FlopRate fp32, tf32, fp16, bf16, fp8, int8, fp4, fp64;

  [[nodiscard]] FlopRate of(Precision precision) const;
};

/// How close kernels come to the datasheet. The defaults describe an ideal GPU.
struct KernelTraits {
  Seconds launch;
  double memory_efficiency = 1;
  double gemm_efficiency = 1;
  double sustained_efficiency = 1;
  double fp8_efficiency = 1;
  double lone_cast_passes = 0;
  Seconds boost_time;
  double tile_prologue = 0;
  double tile_reuse = 0;
  double attention_efficiency = 1;
  double portable_attention_efficiency = 1;
  double attention_prologue = 0;
  double fp8_attention_gain = 1.2;
  double grouped_efficiency = 1;
  Seconds group_launch;
  double serving_efficiency = 1;
  double served_expert_efficiency = 1;
  double softmax_depth = 24;
  double fp32_efficiency = 1;
  double fp4_efficiency = 1;
  double sparse_efficiency = 0;
  int systolic_size = 0;
};

inline constexpr Bandwidth streaming_rate{1e12};

struct GpuPower {
  Watts limit{700};
  Watts idle{100};
  double compute_share = 1;
  double memory_share = 0.75;
  double communication_share = 0.3;
  Watts streaming{130};  // At `streaming_rate`.
  double clock_exponent = 3.5;
  double knee_clock = 0.8;
  double lowest_clock = 0.15;
  Kelvin throttle_temperature = celsius(87);
};

struct Gpu {
  std::string name = "custom";
  std::string usual_node;
  std::vector<std::string> device_names;
  Bytes memory;
  Bandwidth memory_bandwidth;
  Peaks peak;
  int multiprocessors = 1;
  KernelTraits kernels;
  double slow_spread = 0;
  GpuPower power;
  Dollars price;
  Kilograms embodied;
  std::optional<Seconds> mtbf;
  Rent on_demand;
  Rent reserved;
  Rent spot;
  bool is_cpu = false;
};

void declare(core::Settings& settings, Peaks& peak);
void declare(core::Settings& settings, KernelTraits& kernels);
void declare(core::Settings& settings, GpuPower& power);
void declare(core::Settings& settings, Gpu& gpu);

}  // namespace racktwin::topology
