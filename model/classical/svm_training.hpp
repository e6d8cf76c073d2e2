#pragma once

#include <cstdint>

#include "model/classical/recipe.hpp"
#include "model/classical/support_vectors.hpp"

namespace sixma {

// Up to this many rows the kernel is one matrix product, which LIBSVM keeps at 16 bytes an entry.
// Beyond it LIBSVM works out each entry as it needs it, and there is no grid search.
inline constexpr std::size_t kMostPrecomputedRows = 5'000;

// An RBF C-SVM, solved by LIBSVM. The classes weigh the same whatever their sizes.
// The seed deals the grid search's folds.
SupportVectors fit_svm(const FeatureTable& features, LabelSpan labels, const SvmSettings& settings,
                       std::uint64_t seed);

}  // namespace sixma
