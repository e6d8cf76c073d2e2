#pragma once

#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "model/learner.hpp"
#include "model/training/training_options.hpp"

namespace sixma {

// The learner of one model, on the data that the ensemble is bound to.
using MakeMember = std::function<std::unique_ptr<Learner>(const TrainingOptions&)>;

// A learner of several seeds, of each member of an ensemble given to --init, or of a network for each branch.
// If the options ask for none of those, it is just `make_member(options)`.
std::unique_ptr<Learner> make_ensemble_learner(const TrainingOptions& options, const Dataset& data,
                                               const Compute& compute, const MakeMember& make_member);

// Positive weights that add up to 1, whose mean of scores[member][window] has the least cross-entropy, with
// both classes counting equally.
std::vector<double> fit_weights(std::span<const std::vector<float>> scores,
                                std::span<const std::uint8_t> labels);

}  // namespace sixma
