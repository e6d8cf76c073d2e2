// The table of scored windows, as `predict` writes it.
#pragma once

#include <string>
#include <vector>

#include "data/window_reader.hpp"
#include "model/predictor.hpp"

namespace sixma {

// Of a batch's usable records.
struct Predictions {
  std::vector<float> scores;
  std::vector<float> confidences;
};

struct PredictionTable {
  char separator = '\t';
  std::vector<std::string> confidence_names{};  // Empty, or all of the predictor's.

  Predictions score(Predictor& predictor, const WindowBatch& batch) const;
  std::string header() const;
  // One for each record, with NA where it is not usable.
  std::string rows(const WindowBatch& batch, const Predictions& predictions) const;
};

}  // namespace sixma
