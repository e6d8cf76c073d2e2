#pragma once

#include <string>
#include <vector>

#include "engine/backend.hpp"

namespace sixma {

struct PathResult {
  std::string path;
  double error = 0;
  double tolerance = 0;

  bool passed() const { return error <= tolerance; }
};

// Scores and trains on every path that the back end has for the published network. A GPU is compared with the
// CPU, and the CPU's widest instruction set with its plainest.
std::vector<PathResult> self_test(Backend& backend);

}  // namespace sixma
