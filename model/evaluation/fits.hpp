#pragma once

#include <cstddef>
#include <functional>
#include <string_view>

#include "model/progress.hpp"

namespace sixma {

// Runs independent fits, such as folds or members, side by side if `in_parallel`. Each gets an equal share of
// `progress`, and its status is headed like "fold 2/5".
void for_each_fit(std::size_t fits, bool in_parallel, std::string_view noun, Progress& progress,
                  const std::function<void(std::size_t, Progress&)>& task);

}  // namespace sixma
