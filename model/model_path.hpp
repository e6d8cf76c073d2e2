#pragma once

#include <string>

namespace sixma {

// Throws UsageError if a model written to `path` could not be opened again by that name.
void check_model_path(const std::string& path);

}  // namespace sixma
