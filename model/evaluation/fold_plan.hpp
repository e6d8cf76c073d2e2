#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "model/dataset/splits.hpp"

namespace sixma {

enum class SplitKind { kGrouped, kRandom, kOrdered };

// As a number of folds: one for each group, or for each window unless the split is grouped.
inline constexpr std::uint32_t kLeaveOneOut = 0;
inline constexpr std::size_t kMostFits = 100'000;

struct FoldOptions {
  std::uint32_t folds = 5;
  std::uint32_t repeats = 1;
  SplitKind split = SplitKind::kGrouped;
  std::uint64_t seed = 0;
};

// Which windows each fit of a cross-validation is tested on. Fits are numbered [repeat][fold]. It depends on
// the data and the options alone, so every process that runs some of the fits makes the same plan.
class FoldPlan {
 public:
  FoldPlan(const Dataset& data, const FoldOptions& options);

  std::uint32_t folds() const { return folds_; }
  std::size_t repeats() const { return fold_of_.size(); }
  std::size_t fits() const { return folds_ * repeats(); }
  Split split(std::size_t fit) const { return split_at(fold_of_[fit / folds_], fit % folds_); }
  std::uint64_t seed(std::size_t fit) const;

  // For each window.
  const std::vector<std::uint32_t>& groups() const { return groups_; }
  const std::vector<std::uint32_t>& fold_of(std::size_t repeat) const { return fold_of_[repeat]; }
  const std::vector<std::uint8_t>& overlaps_training(std::size_t repeat) const { return crossing_[repeat]; }

  // Equal for two plans just when they test the same labelled windows in the same folds.
  const std::string& fingerprint() const { return fingerprint_; }
  // Such as "5 grouped folds".
  std::string describe() const;
  // A warning, if a group is too large for its fold.
  std::optional<std::string> imbalance() const;

 private:
  FoldOptions options_;
  std::uint32_t folds_ = 0;
  std::vector<std::uint32_t> groups_;
  std::vector<std::vector<std::uint32_t>> fold_of_;
  std::vector<std::vector<std::uint8_t>> crossing_;
  std::string fingerprint_;
};

}  // namespace sixma
