// Cross-validation in two steps: independent fits, which may run anywhere and in any order, then pooling.
#pragma once

#include <vector>

#include "model/evaluation/evaluation.hpp"
#include "model/evaluation/fold_plan.hpp"
#include "model/leaks/sketch.hpp"
#include "model/learner.hpp"
#include "model/shard.hpp"

namespace sixma {

// All that is kept of one fit.
struct FoldResult {
  Scored scored;  // Its test windows, in row order.
  std::vector<float> epoch_losses{};
};

// The result of every fit of the plan, in its order; those of other shards stay empty. `learner` is bound to
// `data`.
std::vector<FoldResult> run_folds(const Learner& learner, const Dataset& data, const FoldPlan& plan,
                                  const Compute& compute, Shard shard = {});

// The fits whose results a checkpoint has not been given, counting from 1.
std::vector<std::size_t> missing_folds(const FoldPlan& plan, const Checkpoint& checkpoint);

// `inherited` is the sketch of the model that every fit started from, if any.
Tests pool_folds(const Dataset& data, const FoldPlan& plan, std::span<const FoldResult> results,
                 const Sketch& inherited);

// Just the pooled metrics and curves.
Assessment assess_folds(const Dataset& data, const FoldPlan& plan, std::span<const FoldResult> results);

// Pooled over the folds, and each fold alone. `tests` is `results` pooled.
Evaluation evaluate_folds(const Dataset& data, const FoldPlan& plan, std::span<const FoldResult> results,
                          const Tests& tests);

}  // namespace sixma
