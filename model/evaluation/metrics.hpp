#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/backend.hpp"

namespace sixma {

// Fractions. All but accuracy, sensitivity and specificity need both classes.
struct Metrics {
  std::size_t n = 0;
  std::size_t positives = 0;
  std::optional<double> accuracy{};
  std::optional<double> sensitivity{};
  std::optional<double> specificity{};
  std::optional<double> mcc{};  // 0 when every call is the same, as in scikit-learn.
  std::optional<double> auroc{};
  std::optional<double> auprc{};  // Average precision.
};

// One of the six, for code that treats them alike.
struct MetricField {
  const char* key;  // In JSON and on the command line.
  const char* title;
  std::optional<double> Metrics::* value;
  bool as_percent;

  // Such as "93.02%", "0.8640" or "NA".
  std::string text(std::optional<double> fraction) const;
};

inline constexpr std::array<MetricField, 6> kMetricFields{{
    {"accuracy", "accuracy", &Metrics::accuracy, true},
    {"sensitivity", "sensitivity", &Metrics::sensitivity, true},
    {"specificity", "specificity", &Metrics::specificity, true},
    {"mcc", "MCC", &Metrics::mcc, false},
    {"auroc", "auROC", &Metrics::auroc, false},
    {"auprc", "auPRC", &Metrics::auprc, false},
}};

// The windows that have one score.
struct Tie {
  float score = 0;
  std::size_t positives = 0;
  std::size_t negatives = 0;
};

// Highest score first. Every metric and curve follows from it.
using Ranking = std::vector<Tie>;

Ranking rank_scores(std::span<const float> scores, std::span<const std::uint8_t> labels);

struct Confusion {
  double true_positives = 0;
  double false_negatives = 0;
  double true_negatives = 0;
  double false_positives = 0;

  double& cell(bool label, bool called) {
    return label ? (called ? true_positives : false_negatives) : (called ? false_positives : true_negatives);
  }
  double positives() const { return true_positives + false_negatives; }
  double negatives() const { return true_negatives + false_positives; }
  double mcc() const;
};

Confusion count_calls(const Ranking& ranking);

Metrics measure(const Ranking& ranking);
Metrics measure(std::span<const float> scores, std::span<const std::uint8_t> labels);

// The count, then each metric that is defined.
Facts facts_of(const Metrics& metrics);

}  // namespace sixma
