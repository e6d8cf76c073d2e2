#pragma once

#include <optional>
#include <string>

#include "model/classical/feature_map.hpp"
#include "model/classical/forest.hpp"
#include "model/classical/support_vectors.hpp"
#include "model/model.hpp"

namespace sixma {

// What ricepred and i6ma-pred fit: features, then one classifier or a vote of all three.
struct Pipeline {
  FeatureMap features;
  std::optional<SupportVectors> svm{};
  std::optional<Forest> xgboost{};
  std::optional<Forest> gbdt{};
};

ModelPointer make_pipeline_model(std::string architecture, WindowShape shape, Pipeline pipeline);
ModelPointer load_pipeline_model(const TensorFile& file, WindowShape shape);

}  // namespace sixma
