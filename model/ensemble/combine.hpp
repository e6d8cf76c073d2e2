#pragma once

#include <span>

#include "model/model_file.hpp"

namespace sixma {

// The weighted mean of stored models, with a sketch of all that they have seen, and held-out scores for the
// windows that all of them held out. The provenance has only the data's checksum; the caller adds the rest.
StoredModel combine(std::span<const StoredModel> models, std::span<const double> weights);

}  // namespace sixma
