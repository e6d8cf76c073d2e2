#pragma once

#include <cstdint>
#include <vector>

#include "data/dataset.hpp"
#include "model/job.hpp"

namespace sixma {

struct Fitted {
  ModelPointer model;
  std::vector<float> epoch_losses{};  // Mean training loss; empty for a learner without epochs.
  std::vector<std::uint32_t> rows{};  // Those that it learned from; empty if it took all that it was given.
};

// A recipe bound to a data set, which it places on the device once. Whatever is fitted is fitted inside
// `fit`, from `rows` alone, so cross-validation cannot leak.
class Learner {
 public:
  virtual ~Learner() = default;

  virtual Fitted fit(Rows rows, std::uint64_t seed, const Job& job) const = 0;
  // Whether tasks of parallel_for may call `fit`, and use the models it gives, at once.
  virtual bool fits_in_parallel() const = 0;
  // How many threads or ranks a fit to this many rows can keep busy, with no change in its result.
  virtual int fit_width(std::size_t /*row_count*/) const { return 1; }
  // The recipe for this many rows, with every default filled in, as command-line options.
  virtual std::string recipe(std::size_t row_count) const = 0;
};

}  // namespace sixma
