#pragma once

#include <span>

#include "model/model_file.hpp"

namespace sixma {

// The weighted mean of stored models, with a sketch of all that they have seen. It has held-out scores only
// if they all held out the same windows. The provenance is the caller's to write.
StoredModel combine(std::span<const StoredModel> models, std::span<const double> weights);

}  // namespace sixma
