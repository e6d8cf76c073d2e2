#pragma once

#include <string_view>

#include "model/model.hpp"

namespace sixma {

bool is_hdf5(std::string_view bytes);

// The Keras file that i6mA-CNN's authors publish, or one with the same layers.
ModelPointer load_keras_model(std::string_view bytes);

}  // namespace sixma
