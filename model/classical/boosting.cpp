#include "model/classical/boosting.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <xgboost/c_api.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <limits>
#include <memory>
#include <stdexcept>

#include "kernels/scalar_math.hpp"

namespace sixma {
namespace {

constexpr int kTrees = 100;
constexpr float kRate = 0.1F;

void check(int status) {
  if (status != 0) throw std::runtime_error(fmt::format("XGBoost failed: {}", XGBGetLastError()));
}

// Both methods find the same splits while a column has at most 256 values. Exact search puts a threshold
// midway between two values, as the paper did; histograms are several times faster.
const char* split_method(const FeatureTable& features) { return features.rows <= 20'000 ? "exact" : "hist"; }

// Adds a subtree of XGBoost's JSON dump to the last tree of `forest`.
void place(const nlohmann::json& subtree, std::size_t node, Forest& forest) {
  const std::size_t tree = forest.size() - 1;
  if (node >= Forest::kSplits) {
    forest.leaves[tree * Forest::kLeaves + node - Forest::kSplits] = subtree.at("leaf");
    return;
  }
  const bool splits = subtree.contains("children");
  if (splits) {
    const std::string name = subtree.at("split");  // Such as "f12".
    forest.columns[tree * Forest::kSplits + node] = std::stoul(name.substr(1));
    forest.thresholds[tree * Forest::kSplits + node] = subtree.at("split_condition");
  }
  for (const int child : {0, 1})
    place(splits ? subtree.at("children").at(child) : subtree, 2 * node + 1 + child, forest);
}

// Runs on one thread, so that its trees do not depend on --threads.
class Booster {
 public:
  Booster(const FeatureTable& features, LabelSpan labels, const char* method, float missing = NAN) {
    check(XGBSetGlobalConfig(R"({"verbosity": 0})"));
    void* handle = nullptr;
    check(XGDMatrixCreateFromMat(features.values.data(), features.rows, features.columns, missing, &handle));
    matrix_.reset(handle);
    const std::vector<float> targets(labels.begin(), labels.end());
    check(XGDMatrixSetFloatInfo(matrix_.get(), "label", targets.data(), targets.size()));
    const std::array matrices{matrix_.get()};
    check(XGBoosterCreate(matrices.data(), matrices.size(), &handle));
    booster_.reset(handle);
    set("tree_method", method);
    set("objective", "binary:logistic");
    set("base_score", "0.5");
    set("max_depth", fmt::to_string(Forest::kDepth));
    set("eta", fmt::to_string(kRate));
    set("nthread", "1");
  }

  void set(const char* name, const std::string& value) {
    check(XGBoosterSetParam(booster_.get(), name, value.c_str()));
  }

  void grow_all() {
    for (int tree = 0; tree < kTrees; ++tree)
      check(XGBoosterUpdateOneIter(booster_.get(), tree, matrix_.get()));
  }

  void grow_one(std::span<float> gradients, std::span<float> curvatures) {
    check(XGBoosterBoostOneIter(booster_.get(), matrix_.get(), gradients.data(), curvatures.data(),
                                gradients.size()));
  }

  void append_trees(int first, int end, Forest& forest) const {
    void* handle = nullptr;
    check(XGBoosterSlice(booster_.get(), first, end, 1, &handle));
    const Handle slice(handle, XGBoosterFree);
    bst_ulong count = 0;
    const char** dumps = nullptr;
    check(XGBoosterDumpModelEx(slice.get(), "", 0, "json", &count, &dumps));
    for (const char* dump : std::span(dumps, count)) {
      forest.leaves.resize(forest.leaves.size() + Forest::kLeaves);
      forest.columns.resize(forest.size() * Forest::kSplits);
      // Below an early leaf, every row then takes one path.
      forest.thresholds.resize(forest.size() * Forest::kSplits, std::numeric_limits<float>::max());
      place(nlohmann::json::parse(dump), 0, forest);
    }
  }

  std::vector<double> mean_gains(std::size_t column_count) const {
    bst_ulong used = 0;
    bst_ulong dimensions = 0;
    const bst_ulong* shape = nullptr;
    const char** names = nullptr;
    const float* gains = nullptr;
    check(XGBoosterFeatureScore(booster_.get(), R"({"importance_type": "gain"})", &used, &names, &dimensions,
                                &shape, &gains));
    std::vector<double> result(column_count);
    for (bst_ulong i = 0; i < used; ++i) result.at(std::stoul(names[i] + 1)) = gains[i];
    return result;
  }

 private:
  using Handle = std::unique_ptr<void, int (*)(void*)>;

  Handle matrix_{nullptr, XGDMatrixFree};
  Handle booster_{nullptr, XGBoosterFree};
};

// Sets the last tree's leaves to a Newton step on the log loss, and takes the step.
void refit_last_tree(const FeatureTable& features, LabelSpan labels, Forest& forest,
                     std::span<float> logits) {
  const std::size_t tree = forest.size() - 1;
  const auto leaves = std::span(forest.leaves).last(Forest::kLeaves);
  const auto leaf_of = [&](std::size_t row) {
    return forest.leaf_of(tree, features.row(row)) % Forest::kLeaves;
  };
  std::array<double, Forest::kLeaves> residuals{};
  std::array<double, Forest::kLeaves> curvatures{};
  for (std::size_t row = 0; row < features.rows; ++row) {
    const float probability = sigmoid(logits[row]);
    const std::size_t leaf = leaf_of(row);
    residuals[leaf] += labels[row] - probability;
    curvatures[leaf] += sigmoid_slope(probability);
  }
  for (std::size_t leaf = 0; leaf < Forest::kLeaves; ++leaf)
    leaves[leaf] = curvatures[leaf] > 0 ? kRate * residuals[leaf] / curvatures[leaf] : 0;
  for (std::size_t row = 0; row < features.rows; ++row) logits[row] += leaves[leaf_of(row)];
}

Forest grow_xgboost(const FeatureTable& features, LabelSpan labels) {
  Booster booster(features, labels, split_method(features));
  booster.grow_all();
  Forest forest;
  booster.append_trees(0, kTrees, forest);
  return forest;
}

Forest grow_gbdt(const FeatureTable& features, LabelSpan labels) {
  // With unit curvatures and no penalty, XGBoost's gain is the fall in squared error.
  Booster booster(features, labels, split_method(features));
  booster.set("lambda", "0");
  std::vector<float> ones(features.rows, 1);
  std::vector<float> gradients(features.rows);
  const float prior = prior_log_odds(labels);
  std::vector<float> logits(features.rows, prior);
  Forest forest;
  for (int tree = 0; tree < kTrees; ++tree) {
    for (std::size_t row = 0; row < features.rows; ++row) gradients[row] = sigmoid(logits[row]) - labels[row];
    booster.grow_one(gradients, ones);
    booster.append_trees(tree, tree + 1, forest);
    refit_last_tree(features, labels, forest, logits);
  }
  forest.shift(prior);
  return forest;
}

std::vector<double> measure_gains(const FeatureTable& features, LabelSpan labels) {
  // Between 0 and 1 there is one split, so XGBoost may skip the zeros as missing.
  const bool binary =
      std::ranges::all_of(features.values, [](float value) { return value == 0 || value == 1; });
  Booster booster(features, labels, "hist", binary ? 0 : NAN);
  booster.grow_all();
  return booster.mean_gains(features.columns);
}

// XGBoost 3 indexes its buffers by OpenMP's thread number even when it has one thread, and so overruns them
// inside parallel_for. A new thread has the number 0.
auto on_new_thread(auto work, const FeatureTable& features, LabelSpan labels) {
  return std::async(std::launch::async, work, std::cref(features), labels).get();
}

}  // namespace

Forest fit_xgboost(const FeatureTable& features, LabelSpan labels) {
  return on_new_thread(grow_xgboost, features, labels);
}

Forest fit_gbdt(const FeatureTable& features, LabelSpan labels) {
  return on_new_thread(grow_gbdt, features, labels);
}

std::vector<double> xgboost_importances(const FeatureTable& features, LabelSpan labels) {
  return on_new_thread(measure_gains, features, labels);
}

}  // namespace sixma
