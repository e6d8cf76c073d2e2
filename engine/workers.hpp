#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "engine/backend.hpp"
#include "engine/chunks.hpp"

namespace sixma {

// Gives each of a back end's workers a State of its own. It is made on first use: small jobs need only one.
template <class State>
class Workers {
 public:
  Workers(Backend& backend, std::function<std::unique_ptr<State>()> make)
      : backend_(backend), make_(std::move(make)) {}

  // Runs task(first, count, state) for each `chunk` of the items.
  void share_out(std::size_t items, std::size_t chunk, const auto& task) {
    states_.resize(std::max<std::size_t>(states_.size(), backend_.workers()));
    backend_.for_each(divide_up(items, chunk), [&](std::size_t number, int worker) {
      std::unique_ptr<State>& state = states_[worker];
      if (!state) state = make_();
      task(number * chunk, std::min(chunk, items - number * chunk), *state);
    });
  }

 private:
  Backend& backend_;
  std::function<std::unique_ptr<State>()> make_;
  std::vector<std::unique_ptr<State>> states_;
};

}  // namespace sixma
