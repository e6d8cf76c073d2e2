// The files of --json. They hold nothing about how a run was launched, so equal results are equal bytes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "model/evaluation/evaluation.hpp"
#include "model/evaluation/wilcoxon.hpp"

namespace sixma {

// What identifies a cross-validation, apart from its results.
struct CvDesign {
  std::string recipe;
  std::string split;
  std::string fingerprint;
  std::size_t repeats = 1;
};

std::string to_json(const Evaluation& evaluation, const std::optional<CvDesign>& design = std::nullopt);

// What compare needs of a cv run.
struct StoredRun {
  std::string name;
  CvDesign design{};
  Metrics pooled{};
  std::vector<Metrics> folds{};
  Curve roc{};
  std::size_t leaked = 0;
};

StoredRun read_run(const std::string& path);

// Whether one run beats another.
struct Comparison {
  std::string first, second, metric;
  double mean_difference = 0;
  std::size_t ties = 0;
  SignedRankTest test{};
};

std::string to_json(std::span<const Comparison> comparisons);

}  // namespace sixma
