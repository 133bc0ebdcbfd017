#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <utility>
#include <vector>

namespace racktwin::sim {

/// The least of a fixed number of keys that change, and its position. Of equal ones the first wins.
template <class Key>
class Tournament {
 public:
  Tournament(std::size_t count, Key first) : leaves_(std::bit_ceil(count)), winners_(2 * leaves_, {first, 0}) {}

  void set(int position, Key key) {
    std::size_t at = leaves_ + position;
    winners_[at] = {key, position};
    for (at /= 2; at > 0; at /= 2) {
      const auto& left = winners_[2 * at];
      const auto& right = winners_[2 * at + 1];
      winners_[at] = right.first < left.first ? right : left;
    }
  }

  [[nodiscard]] Key least() const { return winners_[1].first; }
  [[nodiscard]] int position() const { return winners_[1].second; }

 private:
  std::size_t leaves_;
  std::vector<std::pair<Key, int>> winners_;  // A binary tree, from 1.
};

}  // namespace racktwin::sim
