#pragma once

#include <memory>

#include "model/learner.hpp"
#include "model/training/training_options.hpp"

namespace sixma {

// --init is an attention model to fine-tune, or a CNN whose branches the new model starts from.
// Each fitted model records its Focus, and collapsed attention is warned of.
std::unique_ptr<Learner> make_attention_learner(const TrainingOptions& options, const Dataset& data,
                                                const Compute& compute);

}  // namespace sixma
