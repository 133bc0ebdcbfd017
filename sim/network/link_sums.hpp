#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

namespace racktwin::sim {

/// A value for each link that was touched. Links are kept in pages that are made on first use, so a small job on a
/// large fabric pays only for its own corner of it.
template <class T>
class LinkSums {
 public:
  [[nodiscard]] T& operator[](int link) {
    const std::size_t page = link / page_size;
    if (page >= pages_.size()) pages_.resize(page + 1);
    if (!pages_[page]) pages_[page] = std::make_unique<Page>();
    if (!std::exchange(pages_[page]->is_used[link % page_size], true)) ++size_;
    return pages_[page]->values[link % page_size];
  }

  [[nodiscard]] std::size_t size() const { return size_; }

  /// Calls `visit(link, value)` in the order of the links.
  template <class Visit>
  void each(Visit visit) const {
    for (std::size_t page = 0; page < pages_.size(); ++page) {
      for (std::size_t place = 0; pages_[page] && place < page_size; ++place) {
        if (pages_[page]->is_used[place])
          visit(static_cast<int>(page * page_size + place), pages_[page]->values[place]);
      }
    }
  }

 private:
  static constexpr std::size_t page_size = 128;
  struct Page {
    std::array<T, page_size> values{};
    std::array<bool, page_size> is_used{};
  };

  std::vector<std::unique_ptr<Page>> pages_;
  std::size_t size_ = 0;
};

}  // namespace racktwin::sim
