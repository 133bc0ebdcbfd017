#include "harness/telemetry.hpp"

#include <array>
#include <cstdio>
#include <stdexcept>

#include "harness/statistics.hpp"

namespace racktwin::bench {
namespace {

// Bits of nvmlClocksThrottleReasons. The software power cap, 0x4, is how a busy GPU normally runs.
constexpr unsigned long long thermal = 0x20 | 0x40;
constexpr unsigned long long hardware = 0x8 | 0x80;

}  // namespace

Telemetry::Telemetry(const std::string& pci_bus_id) {
  if (pci_bus_id.find_first_not_of("0123456789abcdefABCDEF:.") != std::string::npos)
    throw std::runtime_error("the GPU's PCI address is malformed");
  follower_ = std::thread(&Telemetry::follow, this,
                          "exec nvidia-smi --id=" + pci_bus_id +
                              " --query-gpu=power.draw,enforced.power.limit,clocks_throttle_reasons.active "
                              "--format=csv,noheader,nounits --loop-ms=100 2>/dev/null");
}

Telemetry::~Telemetry() {
  stopping_ = true;
  follower_.join();
}

/// Closing the pipe ends nvidia-smi at its next line.
void Telemetry::follow(const std::string& command) {
  if (FILE* pipe = popen(command.c_str(), "r")) {
    for (std::array<char, 256> line{}; !stopping_ && std::fgets(line.data(), line.size(), pipe) != nullptr;) {
      Reading reading{std::chrono::steady_clock::now()};
      if (std::sscanf(line.data(), "%lf, %lf, %llx", &reading.watts, &reading.limit_watts, &reading.reasons) < 1)
        continue;
      const std::lock_guard lock(mutex_);
      readings_.push_back(reading);
    }
    pclose(pipe);
  }
  ended_ = true;
}

bool Telemetry::works() const {
  for (int waited = 0; waited < 500 && !ended_ && since({}).samples == 0; ++waited)
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  return since({}).samples > 0;
}

Telemetry::Summary Telemetry::since(Moment start) const {
  const std::lock_guard lock(mutex_);
  std::vector<double> watts;
  unsigned long long reasons = 0;
  for (auto reading = readings_.rbegin(); reading != readings_.rend() && reading->time >= start; ++reading) {
    watts.push_back(reading->watts);
    reasons |= reading->reasons;
  }
  if (watts.empty()) return {};
  return {static_cast<int>(watts.size()), median(watts), readings_.back().limit_watts,
          (reasons & thermal) != 0    ? "thermal"
          : (reasons & hardware) != 0 ? "hardware"
                                      : ""};
}

}  // namespace racktwin::bench
