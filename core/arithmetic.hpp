#pragma once

namespace racktwin::core {

template <class T>
[[nodiscard]] constexpr T divide_up(T total, T part) {
  return (total + part - 1) / part;
}

template <class Container>
[[nodiscard]] constexpr int count_of(const Container& container) {
  return static_cast<int>(container.size());
}

}  // namespace racktwin::core
