// Mini-batch Adam on shuffled rows, with a short warm-up and then a cosine decay.
#pragma once

#include <cstdint>
#include <vector>

#include "model/job.hpp"
#include "model/training/device_dataset.hpp"
#include "model/training/neural_model.hpp"

namespace sixma {

// Where a descent stands. Order, dropout and rate all follow from the seed and the step, so this is enough
// to go on exactly.
struct Descent {
  std::vector<float> parameters;
  Moments moments{};  // Empty at the start.
  std::uint64_t step = 0;
  double loss_sum = 0;                // Of the epoch under way.
  std::vector<float> epoch_losses{};  // The mean of each finished one.
};

struct DescentPlan {
  const NeuralModel& model;
  Recipe recipe;
  const DeviceDataset& data;
  Rows rows;
  std::uint64_t seed;
};

std::uint64_t weights_seed(std::uint64_t seed);

// Runs to the last step from `start`, or from what the job's checkpoint holds. The job's ranks share each
// batch.
Descent descend(const DescentPlan& plan, std::vector<float> start, const Compute& compute, const Job& job);

}  // namespace sixma
