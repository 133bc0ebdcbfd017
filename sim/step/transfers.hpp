#pragma once

#include <memory>
#include <set>

#include "sim/engine/engine.hpp"
#include "sim/step/prices.hpp"

namespace racktwin::sim {

/// Puts collectives on the engine as flows, so that those under way at once contend.
///
/// `full` starts each of a group's flows on its route. `folded` runs all of a communicator's groups as one transfer,
/// with a flow on each link that can limit it, sized to what all the real flows put there. Those links are, for each
/// pattern, the one that limits it alone and the one of its links that carries the most in all.
class Transfers {
 public:
  Transfers(const StepSetup& setup, const Prices& prices, Engine& engine);

  void start(const Plan& plan, int group, Engine::Callback then);

  /// Whether the exchanges inside different programs' blocks meet on a link.
  [[nodiscard]] bool blocks_contend() const { return blocks_contend_; }

 private:
  struct Transfer {
    const std::vector<RoutedFlow>& flows;
    Bytes bytes;
    Seconds start;
    Seconds latency;
    Seconds local_end;
    Engine::Callback then;
    bool is_timed = false;
    int flows_left = 0;
  };
  /// Of one link, under `folded`.
  struct Use {
    int flows = 0;
    std::shared_ptr<Transfer> timed;
  };

  void start_folded(const std::shared_ptr<Transfer>& transfer);
  void send_flows(const std::shared_ptr<Transfer>& transfer);
  [[nodiscard]] Seconds time_alone(const Transfer& transfer, int link) const;
  void end(Transfer& transfer);
  void fold(const Prices& prices);
  void find_contention(const Prices& prices);
  [[nodiscard]] int engine_link(int link);

  const StepSetup& setup_;
  Engine& engine_;
  std::unordered_map<int, int> engine_links_;
  std::map<std::pair<int, Pattern>, std::vector<RoutedFlow>> folded_;
  std::unordered_map<int, Use> uses_;
  bool blocks_contend_ = false;
};

}  // namespace racktwin::sim
