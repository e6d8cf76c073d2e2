// Cutting work into pieces of one size, which does not depend on the number of threads.
#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <type_traits>

#include "engine/parallel.hpp"

namespace sixma {

template <std::integral T>
constexpr T divide_up(T count, std::type_identity_t<T> size) {
  return (count + size - 1) / size;
}

template <std::integral T>
constexpr T round_up(T count, std::type_identity_t<T> multiple) {
  return divide_up(count, multiple) * multiple;
}

// Runs task(first, end) on the host's threads, for each `chunk` of the items.
void parallel_chunks(std::size_t items, std::size_t chunk, const auto& task) {
  parallel_for(divide_up(items, chunk), [&](std::size_t number, int /*worker*/) {
    task(number * chunk, std::min(items, (number + 1) * chunk));
  });
}

}  // namespace sixma
