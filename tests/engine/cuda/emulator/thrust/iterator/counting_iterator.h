// Stands in for Thrust's header.
#pragma once

namespace thrust {

template <class T>
struct counting_iterator {
  T first;
  explicit counting_iterator(T start) : first(start) {}
  T operator[](int i) const { return first + i; }
};

}  // namespace thrust
