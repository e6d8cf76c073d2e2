#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/progress.hpp"

namespace sixma {

struct Warnings : Progress {
  void warn(std::string_view line) override { lines.emplace_back(line); }
  std::vector<std::string> lines;
};

}  // namespace sixma
