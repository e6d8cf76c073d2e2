#pragma once

#include <string_view>
#include <vector>

namespace sixma {

struct EmbeddedFile {
  std::string_view name;  // Without its extension.
  std::string_view bytes;
};

// The models of data/assets/, compiled in by cmake/embed.cmake.
std::vector<EmbeddedFile> bundled_models();

}  // namespace sixma
