#pragma once

#include <cstddef>
#include <memory>
#include <string>

#include "apps/web/scoring_queue.hpp"
#include "model/model_file.hpp"

namespace sixma {

// A model that is loaded once, and shared by all requests.
class ServedModel {
 public:
  ServedModel(std::string name, const StoredModel& stored, const Compute& compute, ScoringQueue& queue);

  const std::string& name() const { return name_; }
  const Model& model() const { return *model_; }
  // That of `sixma scan`, or 0.5 for a model that holds out too little to set one.
  float scan_threshold() const { return scan_threshold_; }

  // For one request. It scores as `predict` does a job of this size, and takes turns with other requests.
  std::unique_ptr<Predictor> predictor(std::size_t job_windows);

 private:
  std::string name_;
  ModelPointer model_;
  float scan_threshold_;
  Compute compute_;
  ScoringQueue& queue_;
  // Only the queue's thread scores with these. The second may be costly, so the first large job makes it.
  std::unique_ptr<Predictor> for_small_jobs_;
  std::unique_ptr<Predictor> for_large_jobs_;
};

}  // namespace sixma
