#include "model/model_path.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/io/output_file.hpp"
#include "model/model_file.hpp"
#include "model/usage_error.hpp"

namespace sixma {

void check_model_path(const std::string& path) {
  if (std::ranges::count(bundled_model_names(), path) > 0)
    throw UsageError(
        fmt::format("cannot write {0}: that name means a bundled model; try {0}.safetensors", path));
  if (is_compressed(path))
    throw UsageError(
        fmt::format("cannot write {}: model files are not compressed; drop the extension", path));
}

}  // namespace sixma
