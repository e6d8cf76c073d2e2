// The library in four calls, for outside programs. It installs as <sixma/sixma.hpp>; see docs/library.md.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "data/io/input.hpp"
#include "engine/devices.hpp"
#include "engine/parallel.hpp"
#include "model/model_file.hpp"
#include "model/training/training_options.hpp"
#include "model/usage_error.hpp"

namespace sixma {

// The defaults are those of `sixma train`.
struct TrainingRun {
  TrainingOptions options{};
  std::uint64_t seed = 1;
  std::optional<double> holdout{};
};

StoredModel train(const Dataset& data, const TrainingRun& run = {}, Backend& device = cpu_backend());

// As `sixma train --init`: the result's card also knows the windows that `start` was trained on.
StoredModel fine_tune(const StoredModel& start, const Dataset& data, TrainingRun run = {},
                      Backend& device = cpu_backend());

struct ScoredWindow {
  std::string id;
  std::string sequence;
  std::optional<float> score;  // Empty where `sixma predict` says NA.
};

// One for each record of `windows`, in order.
std::vector<ScoredWindow> predict(const StoredModel& model, const Input& windows,
                                  Backend& device = cpu_backend());

// The file appears whole or not at all. open_model reads it.
void save_model(const StoredModel& model, const std::string& path);

}  // namespace sixma
