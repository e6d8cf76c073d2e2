#pragma once

#include "data/bundled_models.hpp"

namespace sixma {

// The files of apps/web/page/ and the example genome, compiled in by cmake/embed.cmake.
std::vector<EmbeddedFile> page_files();

}  // namespace sixma
