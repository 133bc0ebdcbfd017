#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "cli/load.hpp"
#include "cli/terminal.hpp"
#include "core/json.hpp"
#include "core/spoken.hpp"
#include "core/text.hpp"
#include "power/gpu_power.hpp"
#include "workloads/kernel_time.hpp"

namespace racktwin::cli {
namespace {

workloads::Gemm parse_shape(const std::string& text, topology::Precision precision) {
  std::vector<double> sizes;
  for (const auto& size : core::split(core::replace_all(core::lower(text), "×", "x"), 'x'))
    sizes.push_back(static_cast<double>(core::parse_count(size)));
  if (sizes.size() != 3 || std::ranges::min(sizes) < 1 || std::ranges::max(sizes) > 1e9) {
    throw core::ValueError(fmt::format("'{}' is not three sizes from 1 to 1e9; write it like 4096x4096x4096", text));
  }
  return workloads::lone_gemm(sizes[0], sizes[1], sizes[2], precision);
}

}  // namespace

ExitStatus gemm(const GemmOptions& options) {
  const sim::Scenario scenario = load_hardware(options.scenario);
  const topology::Gpu gpu = power::capped(scenario.cluster.node.gpu, scenario.power_cap());
  const auto precision = choice<topology::Precision>("--precision", options.precision);
  if (gpu.peak.of(precision) == FlopRate{})
    throw core::InputError({"--precision"}, fmt::format("{} has no {}; choose another", gpu.name, options.precision));
  core::Json rows = core::Json::array();
  std::vector<Cells> table{{"m", "n", "k", "time", "TFLOP/s", "of peak", "bound by"}};
  for (const auto& text : core::split(options.shapes, ',')) {
    const workloads::Gemm shape = for_flag("--shapes", [&] { return parse_shape(text, precision); });
    const auto [time, tensor_bound] = workloads::lone_gemm_time(shape, gpu);
    const FlopRate rate = shape.flops() / time;
    const char* bound = time < 2 * gpu.kernels.launch ? "launch" : tensor_bound ? "compute" : "memory";
    rows.push_back({{"m", std::llround(shape.m)},
                    {"n", std::llround(shape.n)},
                    {"k", std::llround(shape.k)},
                    {"time_s", time.value()},
                    {"flops_per_s", rate.value()},
                    {"bound_by", bound}});
    table.push_back({core::write_number(shape.m), core::write_number(shape.n), core::write_number(shape.k),
                     core::spoken(time), core::three_figures(rate.value() / 1e12),
                     core::percent(rate / gpu.peak.of(precision)), bound});
  }
  print(options.scenario.json
            ? core::to_text({{"calibration", scenario.calibration()}, {"rows", rows}})
            : fmt::format("{} in {}\n", bold(gpu.name), core::name_of(precision)) + aligned(table, "rrrrrrl", 2));
  warn(scenario.warnings);
  return done;
}

}  // namespace racktwin::cli
