#pragma once

#include <atomic>
#include <chrono>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace racktwin::bench {

/// Follows one GPU's power and throttling through `nvidia-smi --query-gpu`, which only reads.
class Telemetry {
 public:
  using Moment = std::chrono::steady_clock::time_point;

  struct Summary {
    int samples = 0;
    double watts = 0;  // The median.
    double limit_watts = 0;
    std::string throttled;
  };

  explicit Telemetry(const std::string& pci_bus_id);
  Telemetry(const Telemetry&) = delete;
  Telemetry& operator=(const Telemetry&) = delete;
  ~Telemetry();

  /// Waits for the first reading. False if nvidia-smi is missing or gives none.
  [[nodiscard]] bool works() const;
  [[nodiscard]] Summary since(Moment start) const;

 private:
  struct Reading {
    Moment time;
    double watts = 0;
    double limit_watts = 0;
    unsigned long long reasons = 0;
  };

  void follow(const std::string& command);

  mutable std::mutex mutex_;
  std::vector<Reading> readings_;
  std::atomic<bool> stopping_ = false;
  std::atomic<bool> ended_ = false;
  std::thread follower_;
};

}  // namespace racktwin::bench
