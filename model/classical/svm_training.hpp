#pragma once

#include <cstdint>
#include <span>

#include "model/classical/recipe.hpp"
#include "model/classical/support_vectors.hpp"

namespace sixma {

// Up to this many rows the kernel is one matrix product, which LIBSVM keeps at 16 bytes an entry.
// Beyond it LIBSVM works out each entry as it needs it, and there is no grid search.
inline constexpr std::size_t kMostPrecomputedRows = 5'000;

// An RBF C-SVM, solved by LIBSVM. The classes weigh the same whatever their sizes.
SupportVectors fit_svm(const FeatureTable& features, LabelSpan labels, const SvmSettings& settings);

// The C and gamma with the best balanced accuracy over five folds of these rows; of equals, the smoothest.
// `groups` is as Overlaps::groups gives it: copies in different folds would reward a kernel that memorizes.
SvmSettings search_grid(const FeatureTable& features, LabelSpan labels, std::span<const std::uint32_t> groups,
                        std::uint64_t seed);

}  // namespace sixma
