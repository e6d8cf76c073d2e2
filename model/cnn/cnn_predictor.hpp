#pragma once

#include <memory>

#include "model/cnn/cnn_model.hpp"

namespace sixma {

// Picks the fastest path that `compute` allows for a job of this size.
std::unique_ptr<Predictor> make_cnn_predictor(const CnnModel& model, const Compute& compute,
                                              std::size_t job_windows);

// Scores with these fused kernels, unchecked.
std::unique_ptr<Predictor> make_fused_predictor(const CnnModel& model, Backend& backend,
                                                std::unique_ptr<BranchScorer> fused);

}  // namespace sixma
