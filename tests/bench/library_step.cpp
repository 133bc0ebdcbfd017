// Times one step of a 1,024-GPU design through the library, with its catalog open.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <racktwin/racktwin.hpp>
#include <tuple>
#include <vector>

namespace {

using Milliseconds = std::chrono::duration<double, std::milli>;

constexpr int designs = 200;
constexpr Milliseconds target{2};

/// Each design differs, and is read from its file.
Milliseconds median_step() {
  const racktwin::Catalog catalog = racktwin::Catalog::open();
  std::vector<Milliseconds> times;
  for (int design = 0; design < designs; ++design) {
    const auto start = std::chrono::steady_clock::now();
    const auto scenario = racktwin::Scenario::load(catalog, RACKTWIN_SOURCE "/scenarios/llama3-70b.yaml",
                                                   {fmt::format("cluster.power_cap={} W", 500 + design)});
    std::ignore = racktwin::predict_step(scenario);
    times.emplace_back(std::chrono::steady_clock::now() - start);
  }

  std::ranges::sort(times);
  return times[designs / 2];
}

}  // namespace

int main() {
  try {
    const Milliseconds time = median_step();
    fmt::print("| library, a step of 1,024 GPUs | {:.3g} ms | | {} ms{} |\n", time.count(), target.count(),
               time <= target ? "" : " MISSED");
    return time <= target ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
