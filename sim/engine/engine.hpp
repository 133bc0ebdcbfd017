#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/quantity.hpp"

namespace racktwin::sim {

/// A clock, timers and flows that share links by max-min fairness, on SimGrid.
/// SimGrid has one engine a process, so only one of these may exist at a time. Each starts with no links, at time zero.
class Engine {
 public:
  using Callback = std::function<void()>;

  Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  [[nodiscard]] Seconds now() const;
  [[nodiscard]] int add_link(Bandwidth capacity);

  void after(Seconds delay, Callback then);
  /// Links have no latency: with it, SimGrid would favour short routes as TCP does, and InfiniBand does not.
  void send(const std::vector<int>& links, Bytes size, Callback then);

  /// Until nothing is left to happen. An exception from a callback stops further callbacks, and is thrown from here.
  void run();

 private:
  struct Platform;
  Platform& platform_;
};

}  // namespace racktwin::sim
