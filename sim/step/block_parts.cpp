#include "sim/step/block_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <variant>

#include "core/arithmetic.hpp"
#include "core/spoken.hpp"
#include "workloads/graph/kernel_time.hpp"

namespace racktwin::sim {
namespace {

std::string kernel_name(const workloads::Gemm& product) {
  const std::string shape = fmt::format("{:.0f} x {:.0f} x {:.0f}", product.m, product.n, product.k);
  return product.batch > 1 ? fmt::format("{:.0f} GEMMs of {}", product.batch, shape) : "GEMM " + shape;
}
std::string kernel_name(const workloads::FlashAttention& attention) {
  return fmt::format("attention, {:.0f} queries", attention.queries);
}
std::string kernel_name(const workloads::Elementwise& pass) { return "elementwise, " + core::spoken(pass.traffic); }
std::string kernel_name(const workloads::Recorded& /*kernel*/) { return "recorded kernel"; }
std::string kernel_name(const workloads::Convolution& /*kernel*/) { return "convolution"; }
std::string kernel_name(const workloads::CachedAttention& /*kernel*/) { return "attention to the cache"; }

/// A phase's kernels start once the part of its exchange that they cannot hide is over.
std::vector<BlockPart> parts_of(const workloads::Block& block, const std::vector<PricedExchange>& exchanges,
                                const StepSetup& setup) {
  std::vector<BlockPart> parts;
  Seconds now;
  for (auto priced = exchanges.begin(); const workloads::Phase& phase : block.phases) {
    if (phase.exchange) {
      const Seconds taken = priced->plan.time();
      const std::string name = core::name_of(phase.exchange->op) + ", " + core::spoken(phase.exchange->size);
      parts.push_back({name, priced->activity, now, taken, true});
      now += taken - priced->hidden(taken);
      ++priced;
    }

    for (const workloads::Kernel& kernel : phase.kernels) {
      const Seconds taken = workloads::kernel_time(kernel, setup.gpu, setup.software).time;
      parts.push_back(
          {std::visit([](const auto& each) { return kernel_name(each); }, kernel), block.activity, now, taken});
      now += taken;
    }
  }
  std::erase_if(parts, [](const BlockPart& part) { return part.length == Seconds{}; });
  return parts;
}

}  // namespace

std::vector<OpenBlock> open_blocks(const StepSetup& setup, const Prices& prices) {
  std::vector<OpenBlock> blocks;
  for (int program = 0; program < core::count_of(setup.graph.programs); ++program) {
    std::vector<int> used;
    for (const auto& [work, priced] : prices.blocks_of(program)) used.push_back(work);
    std::ranges::sort(used);

    for (const int work : used) {
      const workloads::Block& block = setup.graph.blocks[work];
      auto parts = parts_of(block, prices.exchanges_of(block, program), setup);
      if (parts.size() > 1) blocks.push_back({program, work, std::move(parts)});
    }
  }
  return blocks;
}

}  // namespace racktwin::sim
