#include "model/classical/recipe.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "data/io/text.hpp"
#include "model/classical/crop.hpp"
#include "model/classical/descriptors.hpp"
#include "model/classical/support_vectors.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

constexpr std::array<std::string_view, 4> kPublishedDescriptors{"BINARY", "NCP", "TNC", "Markov"};

bool is_svm_setting(double value) { return value > 0 && value <= kLargestSvmSetting; }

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

void refuse(bool given, const char* option, const std::string& setting) {
  if (given) throw UsageError(fmt::format("{} does not apply to {}", option, setting));
}

}  // namespace

void ClassicalOptions::check(const std::string& architecture) const {
  const std::string chosen = "--arch " + architecture;
  const auto refuse_svm_settings = [&](const std::string& setting) {
    refuse(cost.has_value(), "--cost", setting);
    refuse(gamma.has_value(), "--gamma", setting);
  };
  if (architecture != "ricepred") {
    refuse(!descriptors.empty(), "--descriptors", chosen);
    refuse(select.has_value(), "--select", chosen);
    refuse(selector.has_value(), "--selector", chosen);
    refuse(scale.has_value(), "--scale", chosen);
    refuse(classifier.has_value(), "--classifier", chosen);
  }
  refuse(crop && !is_classical(architecture), "--crop", chosen);
  if (!is_classical(architecture) || architecture == "markov" || classifier == "xgboost" ||
      classifier == "gbdt") {
    const std::string without_svm = classifier ? "--classifier " + *classifier : chosen;
    refuse_svm_settings(without_svm);
    refuse(grid, "--grid", without_svm);
  }
  if (grid) refuse_svm_settings("--grid, which chooses it");
  if (select && selector && (select == "none") != (selector == "none"))
    throw UsageError(fmt::format("--select {} contradicts --selector {}", *select, *selector));
  if (cost && !is_svm_setting(*cost))
    throw UsageError(fmt::format("--cost must be above 0 and at most {}", kLargestSvmSetting));
  if (gamma) parse_gamma(*gamma);
}

int ClassicalOptions::crop_for(const std::string& architecture, int window_length) const {
  return checked_crop(crop.value_or(architecture == "i6ma-pred" ? 0 : 2), window_length);
}

PipelineRecipe make_recipe(const ClassicalOptions& options, const std::string& architecture,
                           int window_length) {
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
      .gamma = options.gamma ? parse_gamma(*options.gamma) : default_gamma(options, recipe, window_length),
      .grid = options.grid};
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
  if (recipe.svm.grid) return text + " --grid";
  return fmt::format("{} --cost {} --gamma {}", text, recipe.svm.cost, gamma_word(recipe.svm.gamma));
}

}  // namespace sixma
