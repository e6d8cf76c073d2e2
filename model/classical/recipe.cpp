#include "model/classical/recipe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <span>

#include "data/io/text.hpp"
#include "model/classical/descriptors.hpp"
#include "model/classical/support_vectors.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

constexpr std::array<std::string_view, 4> kPublishedDescriptors{"BINARY", "NCP", "TNC", "Markov"};

bool is_svm_setting(double value) { return value > 0 && value <= kLargestSvmSetting; }

void require_one_of(const char* option, const std::optional<std::string>& word,
                    std::span<const char* const> words) {
  if (word && std::ranges::count(words, *word) == 0)
    throw UsageError(fmt::format("{} must be one of {}", option, fmt::join(words, ", ")));
}

Gamma parse_gamma(const std::string& text) {
  if (lower_case(text) == "auto") return GammaRule::kAuto;
  if (lower_case(text) == "variance") return GammaRule::kVariance;
  const double gamma = parse_number<double>(text).value_or(0);
  if (!is_svm_setting(gamma))
    throw UsageError(fmt::format("--gamma must be auto, variance, or above 0 and at most {}, not \"{}\"",
                                 kLargestSvmSetting, text));
  return gamma;
}

std::string gamma_word(const Gamma& gamma) {
  if (const double* value = std::get_if<double>(&gamma)) return fmt::to_string(*value);
  return gamma == Gamma(GammaRule::kAuto) ? "auto" : "variance";
}

// The papers' values suit their own features alone: with many more columns they give chance accuracy.
Gamma default_gamma(const ClassicalOptions& options, const PipelineRecipe& recipe, int window_length) {
  const bool own_descriptors =
      !options.descriptors.empty() && !std::ranges::is_permutation(recipe.descriptors, kPublishedDescriptors);
  if (window_length != 41 || own_descriptors || options.scale == "none") return GammaRule::kVariance;
  return recipe.select_before || recipe.select_after ? 1.0 / 8 : 1.0 / 32;
}

}  // namespace

PipelineRecipe make_recipe(const ClassicalOptions& options, const std::string& architecture,
                           int window_length) {
  require_one_of("--select", options.select, kSelectWords);
  require_one_of("--selector", options.selector, kSelectorWords);
  require_one_of("--scale", options.scale, kScaleWords);
  require_one_of("--classifier", options.classifier, kClassifierWords);
  if (options.cost && !is_svm_setting(*options.cost))
    throw UsageError(fmt::format("--cost must be above 0 and at most {}", kLargestSvmSetting));
  const bool ricepred = architecture == "ricepred";
  const std::string select =
      options.select.value_or(ricepred && options.selector != "none" ? "before" : "none");
  PipelineRecipe recipe{.descriptors = parse_descriptors(options.descriptors),
                        .crop = options.crop_for(architecture, window_length),
                        .select_before = select == "before" || select == "both",
                        .select_after = select == "after" || select == "both",
                        .selector = options.selector == "f-test" ? Selector::kFTest : Selector::kXgboost,
                        .scale = ricepred && options.scale != "none",
                        .classifier = options.classifier.value_or("svm")};
  if (!ricepred) recipe.descriptors = {"NCP", "ANF"};
  if (recipe.descriptors.empty())
    recipe.descriptors.assign(kPublishedDescriptors.begin(), kPublishedDescriptors.end());
  recipe.svm = {
      .cost = options.cost.value_or(1),
      .gamma = options.gamma ? parse_gamma(*options.gamma) : default_gamma(options, recipe, window_length)};
  recipe.grid = options.grid;
  return recipe;
}

std::string recipe_options(const PipelineRecipe& recipe, const std::string& architecture) {
  std::string text = fmt::format("--arch {} --crop {}", architecture, recipe.crop);
  if (architecture == "ricepred") {
    constexpr const char* kSelect[2][2] = {{"none", "after"}, {"before", "both"}};
    text += fmt::format(" --descriptors {} --select {}", fmt::join(recipe.descriptors, ","),
                        kSelect[recipe.select_before ? 1 : 0][recipe.select_after ? 1 : 0]);
    if (recipe.select_before || recipe.select_after)
      text += recipe.selector == Selector::kFTest ? " --selector f-test" : " --selector xgboost";
    text += fmt::format(" --scale {} --classifier {}", recipe.scale ? "min-max" : "none", recipe.classifier);
  }
  if (!includes(recipe.classifier, "svm")) return text;
  if (recipe.grid) return text + " --grid";
  return fmt::format("{} --cost {} --gamma {}", text, recipe.svm.cost, gamma_word(recipe.svm.gamma));
}

}  // namespace sixma
