// Fused kernels depend on the card, the driver and the compiler, so each process tries them before trusting
// them.
#pragma once

#include "model/cnn/cnn_design.hpp"
#include "model/model.hpp"

namespace sixma {

// Each compares the back end's fused path for this design with the CPU's layers, on a few random windows and
// weights. A mismatch is reported as a warning. The verdict on a device stands for the rest of the process.
bool fused_scoring_is_sound(const CnnDesign& design, const Compute& compute);
bool fused_training_is_sound(const CnnDesign& design, const Compute& compute);

}  // namespace sixma
