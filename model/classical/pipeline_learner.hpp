#pragma once

#include <memory>

#include "model/learner.hpp"
#include "model/training/training_options.hpp"

namespace sixma {

// For ricepred and i6ma-pred. Fitting runs on the CPU, wherever the model is then used. As with the networks,
// the classes weigh the same whatever their sizes.
std::unique_ptr<Learner> make_pipeline_learner(const TrainingOptions& options, const Dataset& data,
                                               const Compute& compute);

}  // namespace sixma
