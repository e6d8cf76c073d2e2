// What evaluate, cv and train find out about scored test windows.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "data/dataset.hpp"
#include "model/evaluation/curves.hpp"
#include "model/evaluation/intervals.hpp"
#include "model/leaks/sketch.hpp"
#include "model/model.hpp"

namespace sixma {

struct Scored {
  std::vector<float> scores;
  std::vector<std::string> confidence_names{};
  std::vector<float> confidences{};         // [window][name]
  std::vector<float> confidence_weights{};  // The model's, or their mean over folds.
};

// `job_windows` is as for Model::predictor; by default, the number of these.
Scored score_windows(const Model& model, const Compute& compute, const Windows& windows,
                     std::optional<std::size_t> job_windows = {});

struct Assessment {
  Metrics metrics;
  Intervals intervals{};
  Curve roc{};
  Curve precision_recall{};
};

// `groups` is as Overlaps::groups gives it. Left empty, it leaves the intervals out.
Assessment assess(std::span<const float> scores, std::span<const std::uint8_t> labels,
                  std::span<const std::uint32_t> groups);

// A score or a confidence, in equal bins from 0 to 1.
struct Distribution {
  static constexpr int kBins = 30;

  std::string name;
  std::array<std::array<double, kBins>, 2> shares{};  // [label][bin], of the windows with that label.
  std::array<double, 2> means{};                      // [label]
  std::optional<double> weight{};                     // A confidence's, in the logit.

  // Of the windows with `label`, the shares that are low, medium and high.
  std::array<double, 3> thirds(int label) const;
};

// Why a test window is no fair test. The bits combine.
enum Leak : std::uint8_t { kInTrainingFolds = 1, kSeenByModel = 2 };

struct Audit {
  std::size_t duplicates = 0;       // Windows equal to an earlier one.
  std::size_t in_both_classes = 0;  // Distinct sequences with both labels.
  // Tests of a window that overlaps the training folds; none outside cross-validation.
  std::optional<std::size_t> in_training_folds{};
  std::size_t seen_by_model = 0;  // Or by the model that the fits started from.
  bool history_known = true;      // If not, it may have seen more.
  std::size_t leaked = 0;         // Either of the two.
};

// Each window of a data set tested once, or once in each repeat: every vector is [repeat][window].
struct Tests {
  Scored scored;
  std::vector<std::uint8_t> leaks;     // Bits of Leak.
  std::vector<std::uint32_t> folds{};  // Empty outside cross-validation.
  bool history_known = true;           // Whether the sketch behind `leaks` is complete.
};

struct Evaluation {
  Assessment all;
  std::optional<Assessment> unseen{};    // Without the leaked windows, if some are and some are not.
  std::optional<Assessment> baseline{};  // A Markov model on the same folds.
  Audit audit{};
  std::size_t skipped = 0;
  std::vector<Distribution> distributions{};  // The score's, then each confidence's.
  std::vector<Assessment> folds{};
  std::vector<std::vector<float>> epoch_losses{};  // One curve for each fit.
};

Evaluation evaluate(const Dataset& data, const Tests& tests);
// The same, where the groups of `data`'s windows are already known.
Evaluation evaluate(const Dataset& data, std::span<const std::uint32_t> groups, const Tests& tests);

// The standard deviation of a metric over the folds, if each of them defines it.
std::optional<double> fold_spread(const Evaluation& evaluation, const MetricField& field);

// Scores every window once, and asks the model's sketch which of them it has seen.
Tests test_model(const Model& model, const Sketch& sketch, const Compute& compute, const Windows& windows);

}  // namespace sixma
