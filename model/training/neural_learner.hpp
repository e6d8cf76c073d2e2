#pragma once

#include <memory>

#include "model/learner.hpp"
#include "model/training/device_dataset.hpp"
#include "model/training/neural_model.hpp"
#include "model/training/training_options.hpp"

namespace sixma {

// Fits any network by gradient descent.
class NeuralLearner final : public Learner {
 public:
  // `start` gives the design and any leading weights; the rest start at random.
  NeuralLearner(std::shared_ptr<const NeuralModel> start, NetworkOptions options, const Dataset& data,
                const Compute& compute);

  Fitted fit(Rows rows, std::uint64_t seed, const Job& job) const override;
  bool fits_in_parallel() const override { return !compute_.backend.traits().is_gpu; }
  int fit_width(std::size_t row_count) const override;
  std::string recipe(std::size_t row_count) const override;

 private:
  Recipe resolve(std::size_t row_count) const;

  std::shared_ptr<const NeuralModel> start_;
  NetworkOptions options_;
  const Dataset& data_;
  Compute compute_;
  DeviceDataset placed_;
};

}  // namespace sixma
