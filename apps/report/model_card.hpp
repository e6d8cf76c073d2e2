#pragma once

#include <string>

#include "model/model_file.hpp"

namespace sixma {

std::string card_text(const StoredModel& stored);

}  // namespace sixma
