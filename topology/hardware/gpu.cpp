#include "topology/hardware/gpu.hpp"

#include <array>

#include "topology/hardware/typical.hpp"

namespace racktwin::topology {

FlopRate Peaks::of(Precision precision) const {
  return std::array{fp32, tf32, fp16, bf16, fp8, int8, fp4, fp64}.at(static_cast<std::size_t>(element_of(precision)));
}

void declare(core::Settings& settings, Peaks& peak) {
  settings.add("fp32", peak.fp32, "Dense peak without tensor cores.");
  settings.add("tf32", peak.tf32, "Dense peak; 0 where the GPU lacks the format.");
  settings.add("fp16", peak.fp16, "Dense peak.");
  settings.add("bf16", peak.bf16, "Dense peak; 0 where the GPU lacks the format.");
  settings.add("fp8", peak.fp8, "Dense peak; 0 where the GPU lacks the format.");
  settings.add("int8", peak.int8, "Likewise, with an operation counted as a FLOP.");
  settings.add("fp4", peak.fp4, "Likewise.");
  settings.add("fp64", peak.fp64, "Likewise, on tensor cores where they have it.");
}

void declare(core::Settings& settings, KernelTraits& kernels) {
  settings.add("launch", kernels.launch, "Device time that any kernel takes to start and drain.");
  settings.add("memory_efficiency", kernels.memory_efficiency, "Share of the memory bandwidth that a kernel reaches.")
      .share();
  settings.add("gemm_efficiency", kernels.gemm_efficiency, "Share of peak in the main loop of the largest tile.")
      .share();
  settings.add("sustained_efficiency", kernels.sustained_efficiency, "Share of peak that the power limit sustains.")
      .share();
  settings.add("fp8_efficiency", kernels.fp8_efficiency, "Factor on both efficiencies in fp8 and int8.").share();
  settings.add("fp4_efficiency", kernels.fp4_efficiency, "The same in fp4.").share();
  settings.add("grouped_efficiency", kernels.grouped_efficiency, "The same in the grouped products of its experts.")
      .share();
  settings.add("group_launch", kernels.group_launch,
               "Device time for each expert in one, where the library runs them in turn.");
  settings
      .add("serving_efficiency", kernels.serving_efficiency,
           "How fast its serving kernels read weights and caches, against its `memory_efficiency`.")
      .within(0.05, 2);
  settings.add("served_expert_efficiency", kernels.served_expert_efficiency, "The same for experts' products, on top.")
      .within(0.05, 2);
  settings.add("fp32_efficiency", kernels.fp32_efficiency, "The same in fp32, without tensor cores.").within(0.01, 2);
  settings
      .add("sparse_efficiency", kernels.sparse_efficiency,
           "The same against twice the dense peak, with 2:4 sparse weights; 0 where the GPU cannot skip zeros.")
      .within(0, 1);
  settings
      .add("systolic_size", kernels.systolic_size,
           "Side of a TPU's matrix units, which hold one operand while the other streams through; 0 for a GPU.")
      .within(0, 4096);
  settings
      .add("lone_cast_passes", kernels.lone_cast_passes,
           "Passes over its input that a lone fp8 GEMM spends on casting it.")
      .within(0, 100);
  settings.add("boost_time", kernels.boost_time, "A lone kernel shorter than this outruns the power limit.");
  settings.add("tile_prologue", kernels.tile_prologue, "A tile's set-up and write-back, as extra depth along K.")
      .within(0, 1e5);
  settings.add("tile_reuse", kernels.tile_reuse, "FLOPs an operand at which a small tile runs at half speed.")
      .within(0, 1e4);
  settings.add("attention_efficiency", kernels.attention_efficiency, "Share of peak in the GPU's best flash attention.")
      .share();
  settings.add("portable_attention_efficiency", kernels.portable_attention_efficiency, "The same for FlashAttention-2.")
      .share();
  settings
      .add("fp8_attention_gain", kernels.fp8_attention_gain,
           "Its speed in fp8 over 16 bits; the softmax gains nothing.")
      .within(0.5, 2);
  settings.add("softmax_depth", kernels.softmax_depth, "A score's softmax, as extra width of the head.").within(0, 1e4);
  settings.add("attention_prologue", kernels.attention_prologue, "A query block's set-up, as extra keys.")
      .within(0, 1e5);
}

void declare(core::Settings& settings, GpuPower& power) {
  settings.add("limit", power.limit, "The stock power limit.").positive();
  settings.add("idle", power.idle, "Draw with nothing running.");
  settings.add("compute_share", power.compute_share, "Share of the limit drawn in tensor-bound kernels.")
      .within(0.01, 1);
  settings.add("memory_share", power.memory_share, "Share of the limit drawn in memory-bound kernels.").within(0.01, 1);
  settings.add("communication_share", power.communication_share, "Share of the limit drawn while only communicating.")
      .within(0.01, 1);
  settings.add("streaming", power.streaming, "Serving: what each TB/s of memory traffic adds to that draw.");
  settings.add("clock_exponent", power.clock_exponent, "Power above idle grows as the clock to this power.")
      .within(1, 6);
  settings
      .add("knee_clock", power.knee_clock,
           "Below this share of the clock the voltage is at its floor, and power falls only linearly.")
      .share();
  settings.add("throttle_temperature", power.throttle_temperature, "The GPU lowers its power to stay under this.")
      .within(303, 423);
  settings.add("lowest_clock", power.lowest_clock, "The lowest clock, as a share of the sustained one.").share();
}

void declare(core::Settings& settings, Gpu& gpu) {
  settings.typical = typical_gpu;
  settings.add("name", gpu.name, "Shown in results.");
  settings.add("usual_node", gpu.usual_node, "The catalog node that fills in for a node that names only this GPU.");
  settings.add("device_names", gpu.device_names, "Parts of the name that the driver reports, to recognise traces.");
  settings.add("memory", gpu.memory, "Memory that the driver offers.").positive().required();
  settings.add("memory_bandwidth", gpu.memory_bandwidth, "Datasheet memory bandwidth.").positive().required();
  settings.add("peak", gpu.peak, "Datasheet rates, without sparsity.").required();
  settings.add("multiprocessors", gpu.multiprocessors, "Tiles that run at once: SMs, compute units or matrix units.")
      .within(1, 1e4);
  settings.add("kernels", gpu.kernels, "How close kernels come to the datasheet.");
  settings
      .add("slow_spread", gpu.slow_spread, "Mean lasting slowdown of one GPU against the best; exponentially spread.")
      .within(0, 1);
  settings.add("power", gpu.power, "Draw by activity.");
  settings.add("mtbf", gpu.mtbf, "Mean time between the faults of one GPU that stop a job.")
      .within(1, 1e15)
      .by_default("never");
  settings.add("price", gpu.price, "Purchase price of one GPU.");
  settings.add("embodied", gpu.embodied, "CO2e emitted in making one GPU.");
  settings.add("on_demand", gpu.on_demand, "Cloud rent for one GPU; 0 if unknown.");
  settings.add("reserved", gpu.reserved, "The same under a contract of three years.");
  settings.add("spot", gpu.spot, "The same at spot prices.");
  settings.add("is_cpu", gpu.is_cpu, "It stands for the node's own CPUs, so that data preparation runs on it.");
}

}  // namespace racktwin::topology
