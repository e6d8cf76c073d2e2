#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "data/calls/called_genome.hpp"

namespace sixma {

// A site's random number depends on the seed and its place alone, so a larger draw contains a smaller one.
struct Ticket {
  std::uint64_t number = 0;
  GenomeSite site;
  std::uint32_t motif = 0;

  auto operator<=>(const Ticket&) const = default;
};

// Keeps the lowest `capacity` tickets of a stream, which are a uniform sample of it.
class Lottery {
 public:
  explicit Lottery(std::size_t capacity) : capacity_(capacity) {}

  bool may_take(std::uint64_t number) const { return capacity_ > 0 && number <= bound_; }

  void offer(const Ticket& ticket) {
    tickets_.push_back(ticket);
    if (tickets_.size() / 2 >= capacity_) prune();
  }

  bool is_full() const { return capacity_ > 0 && tickets_.size() >= capacity_; }

  // In no set order.
  const std::vector<Ticket>& winners() {
    if (is_full()) prune();
    return tickets_;
  }

 private:
  void prune() {
    std::ranges::nth_element(tickets_, tickets_.begin() + static_cast<std::ptrdiff_t>(capacity_ - 1));
    tickets_.resize(capacity_);
    bound_ = tickets_.back().number;
  }

  std::size_t capacity_;
  std::uint64_t bound_ = std::numeric_limits<std::uint64_t>::max();
  std::vector<Ticket> tickets_;
};

}  // namespace sixma
