#include "model/classical/pipeline_learner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>
#include <stdexcept>

#include "data/io/text.hpp"
#include "engine/parallel.hpp"
#include "model/classical/boosting.hpp"
#include "model/classical/pipeline_model.hpp"
#include "model/classical/svm_training.hpp"
#include "model/dataset/rows.hpp"
#include "model/leaks/overlaps.hpp"

namespace sixma {
namespace {

// An SVM's time grows with the square of its rows or faster.
constexpr std::size_t kSlowSvmRows = 30'000;
constexpr std::size_t kMostSvmRows = 70'000;

class PipelineLearner final : public Learner {
 public:
  PipelineLearner(std::string architecture, PipelineRecipe recipe, const Dataset& data,
                  const Backend& backend)
      : architecture_(std::move(architecture)), recipe_(std::move(recipe)), data_(data), backend_(backend) {}

  Fitted fit(Rows rows, std::uint64_t seed, const Job& job) const override {
    if (includes(recipe_.classifier, "svm")) check_svm_size(rows.size(), job.progress);
    const Windows windows = data_.windows.select(rows);
    const std::vector<std::uint8_t> labels = select_rows(data_.labels, rows);
    require_both_classes(labels);

    Pipeline pipeline{FeatureMap::fit(recipe_, windows.span(), labels)};
    const FeatureTable features = pipeline.features.apply(windows.span());
    job.progress.advance(0.5, "features chosen");

    const auto balanced = [&](Forest forest) {
      forest.shift(-prior_log_odds(labels));
      return forest;
    };
    if (includes(recipe_.classifier, "svm")) {
      const SvmSettings settings =
          recipe_.grid ? search_grid(features, labels, Overlaps(windows).groups(), seed) : recipe_.svm;
      pipeline.svm = fit_svm(features, labels, settings);
    }
    if (includes(recipe_.classifier, "xgboost")) pipeline.xgboost = balanced(fit_xgboost(features, labels));
    if (includes(recipe_.classifier, "gbdt")) pipeline.gbdt = balanced(fit_gbdt(features, labels));
    job.progress.advance(0.5, "classifier fitted");
    return {make_pipeline_model(architecture_, data_.shape, std::move(pipeline))};
  }

  bool fits_in_parallel() const override {
    return !backend_.traits().is_gpu && thread_count() * bytes_to_fit() < backend_.free_bytes() / 2;
  }
  std::string recipe(std::size_t /*row_count*/) const override {
    return recipe_options(recipe_, architecture_);
  }

 private:
  // Roughly: the descriptors with XGBoost's copy of them, and the SVM's kernel or cache.
  std::size_t bytes_to_fit() const {
    const std::size_t kernel_rows =
        includes(recipe_.classifier, "svm") ? std::min(data_.size(), kMostPrecomputedRows) : 0;
    return 64 * data_.size() * data_.shape.length + 22 * kernel_rows * kernel_rows;
  }

  void check_svm_size(std::size_t rows, Progress& progress) const {
    constexpr const char* kWayOut =
        "Use --arch ricepred --classifier xgboost or --arch cnn, whose time grows in proportion to the data";
    if (recipe_.grid && rows > kMostPrecomputedRows)
      throw std::runtime_error(fmt::format(
          "--grid fits 605 SVMs, so it takes at most {} training windows, not {}. Search on a "
          "sample of the data, read C and gamma from `sixma info MODEL`, and give them as --cost and --gamma",
          with_commas(kMostPrecomputedRows), with_commas(rows)));
    if (rows > kMostSvmRows)
      throw std::runtime_error(fmt::format("an SVM on {} windows is too slow to train; the limit is {}. {}",
                                           with_commas(rows), with_commas(kMostSvmRows), kWayOut));
    if (rows > kSlowSvmRows)
      std::call_once(warned_, [&] {
        progress.warn(
            fmt::format("an SVM on {} windows may take minutes to train. {}", with_commas(rows), kWayOut));
      });
  }

  std::string architecture_;
  PipelineRecipe recipe_;
  const Dataset& data_;
  const Backend& backend_;
  mutable std::once_flag warned_;
};

}  // namespace

std::unique_ptr<Learner> make_pipeline_learner(const TrainingOptions& options, const Dataset& data,
                                               const Compute& compute) {
  return std::make_unique<PipelineLearner>(
      options.architecture, make_recipe(options.classical, options.architecture, data.shape.length), data,
      compute.backend);
}

}  // namespace sixma
