#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/classical/options.hpp"
#include "model/cnn/encodings.hpp"
#include "model/model.hpp"

namespace sixma {

// What a score of 0.5 assumes: equal classes, or the training data's ratio.
enum class Prior { kBalanced, kData };

// Whatever is left unset gets a default that suits the data's size.
struct NetworkOptions {
  ModelPointer init{};  // Fine-tune this model instead of starting at random.
  std::optional<int> epochs{};
  std::optional<int> batch{};
  std::optional<double> learning_rate{};
  std::optional<double> dropout{};
  std::optional<Prior> prior{};
  std::vector<std::string> branches{};
  std::optional<DppTable> properties{};

  bool any_set() const {
    return init || epochs || batch || learning_rate || dropout || prior || !branches.empty() || properties;
  }
};

struct TrainingOptions {
  std::string architecture = "cnn";
  NetworkOptions network{};
  ClassicalOptions classical{};
  int seeds = 1;                  // More makes an ensemble.
  bool weigh_branches = false;    // A weighted ensemble of one network for each branch.
  std::optional<double> ratio{};  // Negatives for each positive to train on.
};

}  // namespace sixma
