#include "model/classical/options.hpp"

#include <fmt/format.h>

#include "model/classical/crop.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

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
}

int ClassicalOptions::crop_for(const std::string& architecture, int window_length) const {
  return checked_crop(crop.value_or(architecture == "i6ma-pred" ? 0 : 2), window_length);
}

}  // namespace sixma
