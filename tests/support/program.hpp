#pragma once

#include <string>
#include <string_view>

#include "tests/support/temp_dir.hpp"

namespace sixma {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;
};

// Runs a bash command line in `folder`, with the built `sixma` first on the PATH and an empty stdin.
Outcome run(const TempDir& folder, const std::string& command);

inline bool contains(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

}  // namespace sixma
