// The whole of `sixma train`: hold out, fit, check, and fill in the card.
#pragma once

#include <optional>

#include "model/dataset/splits.hpp"
#include "model/learner.hpp"
#include "model/model_file.hpp"

namespace sixma {

// By default a tenth is held out, unless that gives too few negatives to set a threshold by.
Split choose_held_out(const Dataset& data, std::optional<double> share, std::uint64_t seed);

struct Trained {
  StoredModel stored;
  std::vector<float> epoch_losses;
};

// `inherited` is the sketch of the model being fine-tuned, if any. Throws if the result calls only one class.
Trained train_model(const Learner& learner, const Dataset& data, const Split& split, const Sketch& inherited,
                    std::uint64_t seed, const Compute& compute);

}  // namespace sixma
