#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "engine/ranks.hpp"
#include "kernels/operands.hpp"

namespace sixma {

// Adam's running means and variances, each laid out as the parameters are.
struct Moments {
  std::vector<float> means{};
  std::vector<float> variances{};
};

struct TrainerSetup {
  std::span<const float> host_parameters;  // Starting values, copied.
  WindowSpan windows;                      // The rest is device memory that outlives the trainer.
  const std::uint8_t* labels = nullptr;
  const std::uint32_t* order = nullptr;  // Rows of `windows`; each step takes `batch` of them.
  int batch = 0;
  std::uint32_t keep = 0;                 // See dropout_mask.hpp.
  const Moments* host_moments = nullptr;  // Copied, to go on from an earlier trainer.
  AllReduce* all_reduce = nullptr;        // Its ranks share each batch, and all of them make the same calls.

  Ranks& ranks() const { return all_reduce != nullptr ? all_reduce->ranks() : one_rank(); }
};

// Parameters and Adam's state on a device, and the step that moves them.
class Trainer {
 public:
  virtual ~Trainer() = default;
  // Queues forward, backward and update for the mean cross-entropy of one batch. It allocates nothing.
  virtual void step(const Step& step) = 0;
  // The sum over all samples, of every rank, since the last call.
  virtual double take_loss() = 0;
  virtual std::vector<float> parameters() = 0;
  virtual Moments moments() = 0;
  // Of this rank's share of the last step, laid out as the parameters are.
  virtual std::vector<float> gradients() = 0;
};

}  // namespace sixma
