// What the commands that write or show a model share.
#pragma once

#include <string>

#include "model/model_file.hpp"

namespace sixma {

std::string card_text(const StoredModel& stored);

// `path`, unless a model written there could not be opened again by that name.
std::string model_path(const std::string& path);

}  // namespace sixma
