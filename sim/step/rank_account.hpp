#pragma once

#include <algorithm>

#include "sim/step/step.hpp"

namespace racktwin::sim {

/// Says where each moment of a rank's compute stream went.
class RankAccount {
 public:
  /// Why the stream stood idle: the operation that it was waiting for.
  struct Cause {
    enum class Kind { work, collective, message };
    Kind kind = Kind::work;
    workloads::Activity activity = workloads::Activity::bubble;
    Seconds transfer;  // Of a message.
  };

  /// Collectives on other streams, while their data moves.
  void collective_started(Seconds now) { advance(now, 1); }
  void collective_ended(Seconds now) { advance(now, -1); }
  /// The time so far in which any was under way.
  [[nodiscard]] Seconds communicated(Seconds now) const {
    return communicated_ + (under_way_ > 0 ? now - changed_ : Seconds{});
  }

  /// Books the stream's idle time up to `now`. The part in which no data moved for the rank goes to `waiting`.
  void book_idle(Seconds now, const Cause& cause, workloads::Activity waiting) {
    const Seconds idle = now - free_since_;
    const Seconds caused =
        std::min(idle, cause.kind == Cause::Kind::work      ? idle
                       : cause.kind == Cause::Kind::message ? cause.transfer
                                                            : communicated(now) - communicated_when_freed_);
    split[cause.activity] += caused;
    split[waiting] += idle - caused;
    free(now);
  }

  void free(Seconds now) {
    free_since_ = now;
    communicated_when_freed_ = communicated(now);
  }

  TimeSplit split;

 private:
  void advance(Seconds now, int change) {
    communicated_ = communicated(now);
    changed_ = now;
    under_way_ += change;
  }

  int under_way_ = 0;
  Seconds changed_;
  Seconds communicated_;
  Seconds free_since_;
  Seconds communicated_when_freed_;
};

}  // namespace racktwin::sim
