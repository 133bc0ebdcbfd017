#pragma once

#include <string>
#include <vector>

#include "core/calendar.hpp"

namespace racktwin::core {

struct Sample {
  Instant time;
  double value = 0;
};

/// A piecewise-constant function of time. A sample holds until the next one, also across a gap.
/// Outside its span a series of a year or more gives the same date of its nearest year, and a shorter one repeats.
class Series {
 public:
  Series() : Series(0.0) {}
  explicit Series(double constant) : samples_{{Instant{}, constant}} {}
  /// `samples` are in order of time, and there is at least one.
  explicit Series(std::vector<Sample> samples);

  struct Piece {
    double value;
    Instant until;
  };
  [[nodiscard]] Piece at(Instant time) const;

  [[nodiscard]] const std::vector<Sample>& samples() const { return samples_; }
  [[nodiscard]] bool is_constant() const { return samples_.size() == 1; }
  [[nodiscard]] Instant begin() const { return samples_.front().time; }
  [[nodiscard]] Instant end() const { return samples_.back().time + step_; }
  [[nodiscard]] Series scaled(double factor) const;

  /// How gaps were filled and how the series was extended to cover a run, as sentences about `subject`.
  [[nodiscard]] std::vector<std::string> caveats(const std::string& subject, Instant from, Instant to) const;

 private:
  [[nodiscard]] bool spans_a_year() const { return end() - begin() >= year; }
  [[nodiscard]] Instant fold(Instant time) const;

  std::vector<Sample> samples_;
  Seconds step_;  // The usual distance between samples.
};

}  // namespace racktwin::core
