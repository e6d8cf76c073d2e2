// Every kind of model, by name.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "model/learner.hpp"
#include "model/training/training_options.hpp"

namespace sixma {

// Those that can be trained.
std::vector<std::string> architecture_names();

// `data` must outlive the learner.
std::unique_ptr<Learner> make_learner(const TrainingOptions& options, const Dataset& data,
                                      const Compute& compute);

// Model::store, with the architecture and the window's shape.
TensorFile store_model(const Model& model);
ModelPointer load_model(const TensorFile& file);

}  // namespace sixma
