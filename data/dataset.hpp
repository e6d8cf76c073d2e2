#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/windows.hpp"

namespace sixma {

// Records that were read but cannot be scored.
struct Skipped {
  std::size_t ambiguous = 0;  // With N or another IUPAC letter.
  std::size_t wrong_centre = 0;

  std::size_t total() const { return ambiguous + wrong_centre; }
  // One sentence for stderr.
  std::string describe(const WindowShape& shape) const;
};

// Labelled windows in file order: positive files, negative files, labelled files.
struct Dataset {
  WindowShape shape;
  Windows windows{shape.length};
  std::vector<std::uint8_t> labels{};  // 1 for a site, 0 otherwise.
  Skipped skipped{};

  std::size_t size() const { return labels.size(); }
};

struct DataFiles {
  std::vector<std::string> positive;
  std::vector<std::string> negative;
  std::vector<std::string> labelled;
};

// Without a `shape`, the data's own length and commonest centre base make it.
Dataset read_dataset(const DataFiles& files, std::optional<WindowShape> shape);

}  // namespace sixma
