#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "data/windows.hpp"
#include "engine/backend.hpp"
#include "engine/tensor_file.hpp"
#include "model/predictor.hpp"
#include "model/progress.hpp"

namespace sixma {

enum class Precision { kMixed, kFp32 };
enum class Scorer { kAuto, kLayers, kFused, kTables };

class Checkpoint;

// Where and how a job runs. What it refers to outlives everything made with it.
struct Compute {
  Backend& backend;
  Progress& progress;
  Precision precision = Precision::kMixed;
  Scorer scorer = Scorer::kAuto;
  // Of the whole command. A fit has its own share of both, in its Job.
  Ranks& ranks = one_rank();
  Checkpoint* checkpoint = nullptr;
};

// What a Learner fitted. It is immutable and belongs to no device.
class Model {
 public:
  virtual ~Model() = default;

  virtual std::string architecture() const = 0;
  virtual WindowShape shape() const = 0;
  // Lines for the model's card.
  virtual Facts describe() const = 0;
  // What each of its predictor's confidences is multiplied by in the logit; empty if there is no such sum.
  virtual std::vector<float> confidence_weights() const { return {}; }
  // All that its entry in architectures.cpp needs to load it, besides its architecture and shape.
  virtual TensorFile store() const = 0;
  // `job_windows` is about how many windows the whole job has, which settles Scorer::kAuto.
  virtual std::unique_ptr<Predictor> predictor(const Compute& compute, std::size_t job_windows) const = 0;
};

using ModelPointer = std::shared_ptr<const Model>;

}  // namespace sixma
