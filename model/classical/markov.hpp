// MM-6mAPred (Pian et al. 2019): one position-specific first-order Markov chain for each class.
#pragma once

#include <memory>

#include "model/learner.hpp"
#include "model/training/training_options.hpp"

namespace sixma {

// Its models run on the CPU whatever the device: a window is one look-up for each base.
std::unique_ptr<Learner> make_markov_learner(const TrainingOptions& options, const Dataset& data,
                                             const Compute& compute);
ModelPointer load_markov_model(const TensorFile& file, WindowShape shape);

}  // namespace sixma
