#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/operands.hpp"

namespace sixma {

struct TrainerSetup {
  std::span<const float> host_parameters;  // Starting values, copied.
  WindowSpan windows;                      // The rest is device memory that outlives the trainer.
  const std::uint8_t* labels = nullptr;
  const std::uint32_t* order = nullptr;  // Rows of `windows`; each step takes `batch` of them.
  int batch = 0;
  std::uint32_t keep = 0;  // See dropout_mask.hpp.
};

// Parameters and Adam's state on a device, and the step that moves them.
class Trainer {
 public:
  virtual ~Trainer() = default;
  // Queues forward, backward and update for the mean cross-entropy of one batch. It allocates nothing.
  virtual void step(const Step& step) = 0;
  // The sum over all samples since the last call.
  virtual double take_loss() = 0;
  virtual std::vector<float> parameters() = 0;
  // Of the last step, laid out as the parameters are.
  virtual std::vector<float> gradients() = 0;
};

}  // namespace sixma
