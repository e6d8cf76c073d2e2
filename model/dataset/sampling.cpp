#include "model/dataset/sampling.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <stdexcept>

#include "data/window_reader.hpp"
#include "engine/random.hpp"
#include "model/dataset/rows.hpp"
#include "model/leaks/overlaps.hpp"

namespace sixma {
namespace {

// Apart from the small numbers that learners use for their epochs and members.
constexpr std::uint64_t kUndersampleUse = std::uint64_t{1} << 40;

// Of the negatives and the positives, how many to keep.
std::array<std::size_t, 2> kept_counts(double negatives, double positives, double ratio) {
  const auto at_most = [](double available, double wanted) {
    return static_cast<std::size_t>(std::min(available, std::max(1.0, std::round(wanted))));
  };
  return {at_most(negatives, positives * ratio), at_most(positives, negatives / ratio)};
}

class RatioLearner final : public Learner {
 public:
  RatioLearner(std::unique_ptr<Learner> learner, const Dataset& data, double ratio)
      : learner_(std::move(learner)), labels_(data.labels), ratio_(ratio) {}

  Fitted fit(Rows rows, std::uint64_t seed, const Job& job) const override {
    std::vector<std::uint32_t> kept = undersample(rows, labels_, ratio_, derive_seed(seed, kUndersampleUse));
    Fitted fitted = learner_->fit(kept, seed, job);
    fitted.rows = std::move(kept);
    return fitted;
  }
  bool fits_in_parallel() const override { return learner_->fits_in_parallel(); }
  int fit_width(std::size_t row_count) const override { return learner_->fit_width(row_count); }
  std::string recipe(std::size_t row_count) const override {
    const double positives = 1.0 * row_count * std::ranges::count(labels_, 1) / labels_.size();
    const auto kept = kept_counts(row_count - positives, positives, ratio_);
    return fmt::format("{} --ratio 1:{}", learner_->recipe(kept[0] + kept[1]), ratio_);
  }

 private:
  std::unique_ptr<Learner> learner_;
  std::span<const std::uint8_t> labels_;
  double ratio_;
};

}  // namespace

std::vector<std::uint32_t> undersample(Rows rows, std::span<const std::uint8_t> labels, double ratio,
                                       std::uint64_t seed) {
  std::array<std::vector<std::uint32_t>, 2> classes;
  for (const std::uint32_t row : rows) classes[labels[row]].push_back(row);
  const auto counts = kept_counts(classes[0].size(), classes[1].size(), ratio);
  Random random(seed);
  std::vector<std::uint32_t> kept;
  for (const int label : {0, 1}) {
    random.shuffle(classes[label]);
    std::copy_n(classes[label].begin(), counts[label], std::back_inserter(kept));
  }
  std::ranges::sort(kept);
  return kept;
}

std::unique_ptr<Learner> with_ratio(std::unique_ptr<Learner> learner, const Dataset& data, double ratio) {
  return std::make_unique<RatioLearner>(std::move(learner), data, ratio);
}

std::size_t exclude_overlaps(Dataset& data, std::span<const std::string> paths) {
  Windows excluded(data.shape.length);
  for (const std::string& path : paths) {
    WindowReader reader({path}, {.length = data.shape.length, .centre = kAnyCentre});
    while (const std::optional<WindowBatch> batch = reader.next())
      for (std::size_t i = 0; i < batch->windows.size(); ++i) excluded.append(batch->windows[i]);
  }
  const std::vector<std::uint8_t> overlaps = overlapping(data.windows, excluded);
  std::vector<std::uint32_t> kept = all_rows(data.size());
  const std::size_t removed = std::erase_if(kept, [&](std::uint32_t row) { return overlaps[row] != 0; });
  if (kept.empty())
    throw std::runtime_error(
        "--exclude leaves no window to train on; it should name the later test set only");
  data = select_rows(data, kept);
  return removed;
}

}  // namespace sixma
