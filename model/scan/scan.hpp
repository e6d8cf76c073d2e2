#pragma once

#include <cstdint>

#include "data/genome/site_writer.hpp"
#include "data/genome/stretch_reader.hpp"
#include "model/model.hpp"

namespace sixma {

// Writes the sites that score at least `threshold`, and returns their number. Every rank reads the whole
// genome and scores its turn of the stretches; rank 0 alone has an `output` and gets the number.
std::uint64_t scan_genome(StretchReader& genome, Predictor& predictor, float threshold, SiteWriter* output,
                          const Compute& compute);

}  // namespace sixma
