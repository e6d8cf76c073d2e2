#include "model/evaluation/fold_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "engine/random.hpp"
#include "model/leaks/overlaps.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

// Keeps the seeds of fits apart from those of repeats.
constexpr std::uint64_t kFirstFitUse = std::uint64_t{1} << 32;

void check_folds(const Dataset& data, std::span<const std::uint32_t> fold_of, std::uint32_t folds,
                 bool grouped) {
  std::vector<std::array<std::size_t, 2>> sizes(folds);
  std::array<std::size_t, 2> totals{};
  for (std::size_t row = 0; row < data.size(); ++row) {
    ++sizes[fold_of[row]][data.labels[row]];
    ++totals[data.labels[row]];
  }
  for (const int label : {0, 1})
    if (std::ranges::any_of(sizes, [&](const auto& size) { return size[label] == totals[label]; }))
      throw std::runtime_error(fmt::format(
          "a fold would have no {0} window to train on: the data has {1}{2}; give more {0} windows",
          label == 1 ? "positive" : "negative", totals[label],
          grouped && totals[label] > 1 ? ", all chained together by shared 20-mers" : ""));
}

std::string fingerprint_of(const Dataset& data, std::span<const std::vector<std::uint32_t>> fold_of) {
  std::uint64_t hash = checksum(data);
  for (const std::vector<std::uint32_t>& folds : fold_of)
    for (const std::uint32_t fold : folds) hash = derive_seed(hash, fold);
  return fmt::format("{:016x}", hash);
}

}  // namespace

FoldPlan::FoldPlan(const Dataset& data, const FoldOptions& options) : options_(options) {
  if (options.repeats > 1 && (options.folds == kLeaveOneOut || options.split == SplitKind::kOrdered))
    throw UsageError("--repeats needs shuffled folds, and these are the same every time; leave it out");
  const Overlaps overlaps(data.windows);
  groups_ = overlaps.groups();
  const bool grouped = options.split == SplitKind::kGrouped;
  const std::vector<std::uint32_t> units = grouped ? groups_ : all_rows(data.size());
  const std::uint32_t unit_count = units.empty() ? 0 : std::ranges::max(units) + 1;
  folds_ = options.folds == kLeaveOneOut ? unit_count : options.folds;
  if (std::max(folds_, 2U) > unit_count)
    throw std::runtime_error(fmt::format(
        "too little data for {} folds: {} {}; give more windows or lower --folds", std::max(folds_, 2U),
        unit_count, grouped ? "groups of windows that share a 20-mer" : "windows"));
  if (std::size_t{folds_} * options.repeats > kMostFits)
    throw UsageError(fmt::format("that is {} fits, and the most is {}; lower --folds or --repeats",
                                 std::size_t{folds_} * options.repeats, kMostFits));

  const std::vector<double> shares(folds_, 1.0 / folds_);
  for (std::uint32_t repeat = 0; repeat < options.repeats; ++repeat) {
    if (options.folds == kLeaveOneOut)
      fold_of_.push_back(units);
    else if (options.split == SplitKind::kOrdered)
      fold_of_.push_back(deal_in_order(data.labels, folds_));
    else
      fold_of_.push_back(deal_groups(units, data.labels, shares, derive_seed(options.seed, repeat)));
    check_folds(data, fold_of_.back(), folds_, grouped);
    crossing_.push_back(overlaps.crossing(fold_of_.back()));
  }
  fingerprint_ = fingerprint_of(data, fold_of_);
}

std::uint64_t FoldPlan::seed(std::size_t fit) const { return derive_seed(options_.seed, kFirstFitUse + fit); }

std::optional<std::string> FoldPlan::imbalance() const {
  if (options_.split != SplitKind::kGrouped || options_.folds == kLeaveOneOut) return std::nullopt;
  std::vector<std::size_t> sizes(groups_.size());
  for (const std::uint32_t group : groups_) ++sizes[group];
  const std::size_t largest = std::ranges::max(sizes);
  if (2 * largest * folds_ <= 3 * groups_.size()) return std::nullopt;
  return fmt::format("the folds are uneven, as {} of the {} windows are chained together by shared 20-mers",
                     largest, groups_.size());
}

std::string FoldPlan::describe() const {
  constexpr std::array kNames{"grouped", "random", "ordered"};
  const std::string once = options_.folds == kLeaveOneOut
                               ? fmt::format("jackknife over {} {}", folds_,
                                             options_.split == SplitKind::kGrouped ? "groups" : "windows")
                               : fmt::format("{} {} folds", folds_, kNames[static_cast<int>(options_.split)]);
  return repeats() == 1 ? once : fmt::format("{}, {} times", once, repeats());
}

}  // namespace sixma
