#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/command.hpp"
#include "data/dataset.hpp"
#include "model/progress.hpp"

namespace sixma {

// --positive, --negative and --labelled.
struct DataArguments {
  DataFiles files;

  void declare(CommandLine& line);
  // Reports what was skipped.
  Dataset read(std::optional<WindowShape> shape, Progress& progress) const;
  std::vector<std::string> paths() const;
  // As options, with the files' names but not their folders.
  std::string words() const;
};

// The windows that predict and explain take.
void add_windows_argument(CommandLine& line, std::vector<std::string>& files);

// The file's name without its folder, as a shell needs it typed.
std::string file_word(const std::string& path);

}  // namespace sixma
