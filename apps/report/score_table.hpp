#pragma once

#include "data/io/output_file.hpp"
#include "model/evaluation/evaluation.hpp"

namespace sixma {

// A row for each test of a window: sequence, label, in a cross-validation repeat and fold, score, leaked, and
// the confidences. --labelled reads it back.
void write_scores(OutputFile& file, char separator, const Dataset& data, const Tests& tests);

}  // namespace sixma
