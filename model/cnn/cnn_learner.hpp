#pragma once

#include <memory>

#include "model/cnn/cnn_design.hpp"
#include "model/learner.hpp"
#include "model/training/training_options.hpp"

namespace sixma {

// The design that the options ask for, as changes to `base`.
CnnDesign chosen_design(CnnDesign base, const NetworkOptions& options);
// Throws if the options would change the design of the model of --init.
void require_same_design(const CnnDesign& design, const NetworkOptions& options);

std::unique_ptr<Learner> make_cnn_learner(const TrainingOptions& options, const Dataset& data,
                                          const Compute& compute);

}  // namespace sixma
