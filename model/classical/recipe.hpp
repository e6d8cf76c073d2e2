#pragma once

#include <array>
#include <string>
#include <variant>
#include <vector>

#include "model/classical/options.hpp"
#include "model/classical/selection.hpp"

namespace sixma {

// The words that ClassicalOptions takes.
inline constexpr std::array kSelectWords{"before", "after", "both", "none"};
inline constexpr std::array kSelectorWords{"xgboost", "f-test", "none"};
inline constexpr std::array kScaleWords{"min-max", "none"};
inline constexpr std::array kClassifierWords{"svm", "xgboost", "gbdt", "vote"};

// Ways to set gamma from the training data: 1 / columns, or 1 / the sum of the columns' variances.
enum class GammaRule { kAuto, kVariance };
using Gamma = std::variant<double, GammaRule>;

struct SvmSettings {
  double cost = 1;
  Gamma gamma = GammaRule::kVariance;
};

// For ricepred and i6ma-pred, which are one pipeline with different defaults.
struct PipelineRecipe {
  std::vector<std::string> descriptors;
  int crop = 0;
  bool select_before = false;
  bool select_after = false;
  Selector selector = Selector::kXgboost;
  bool scale = false;
  std::string classifier;
  SvmSettings svm{};
  bool grid = false;  // Chooses `svm` by cross-validation instead.
};

// Whether a value of --classifier needs `member` fitted.
inline bool includes(const std::string& classifier, const char* member) {
  return classifier == member || classifier == "vote";
}

PipelineRecipe make_recipe(const ClassicalOptions& options, const std::string& architecture,
                           int window_length);

// The options that give this recipe.
std::string recipe_options(const PipelineRecipe& recipe, const std::string& architecture);

}  // namespace sixma
