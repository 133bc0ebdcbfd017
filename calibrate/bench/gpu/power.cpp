#include "gpu/power.hpp"

#include <algorithm>
#include <functional>
#include <thread>

#include "gpu/gemm.hpp"

namespace racktwin::bench {
namespace {

constexpr Duration settling{1.5};  // nvidia-smi reports the mean over the last second.
constexpr int launches = 100;

}  // namespace

bool measure_draw(const Telemetry* telemetry, const std::function<Duration()>& work, Measurement& row,
                  const StoppingRule& rule) {
  const auto keep_on = [&](Duration length) {
    for (Duration spent{}; spent < length;) spent += work();
  };
  keep_on(settling);
  const auto start = std::chrono::steady_clock::now();
  keep_on(std::max(Duration(1), 6 * rule.budget));
  const auto reading = telemetry != nullptr ? telemetry->since(start) : Telemetry::Summary{};
  row.watts = reading.watts;
  row.timing.samples = reading.samples;
  return reading.samples > 0;
}

Measurement measure_idle_draw(const Telemetry& telemetry) {
  const auto rest = [] {
    std::this_thread::sleep_for(Duration(0.1));
    return Duration(0.1);
  };
  Measurement row{"power", "idle"};
  measure_draw(&telemetry, rest, row, {});
  return row;
}

void add_busy_draws(Session& session, const Device& device, const Telemetry& telemetry) {
  const auto looping = [&device, &telemetry](const std::function<void()>& enqueue, Measurement& row,
                                             const StoppingRule& rule) {
    const auto burst = [&] {
      for (int i = 0; i < launches; ++i) enqueue();
    };
    return measure_draw(
        &telemetry, [&] { return device.time(burst); }, row, rule);
  };
  session.add({"power", "compute"}, [&device, looping](Measurement& row, const StoppingRule& rule) {
    const Gemm gemm(device, "fp16", busy_shape);
    return looping([&] { gemm.enqueue(); }, row, rule);
  });
  session.add({"power", "memory", {}, 1024 * mebibyte}, [&device, looping](Measurement& row, const StoppingRule& rule) {
    const std::size_t count = row.bytes / 2 / sizeof(float);
    device.select();
    const Memory buffer = allocate(row.bytes);
    fill_random(buffer.get(), count, Element::fp32, 4, device.stream());
    return looping([&] { copy_strided(floats(buffer), floats(buffer) + count, count, 1, device.stream()); }, row, rule);
  });
}

}  // namespace racktwin::bench
