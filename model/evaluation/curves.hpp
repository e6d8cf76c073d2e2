#pragma once

#include <vector>

#include "model/evaluation/metrics.hpp"

namespace sixma {

struct Point {
  double x = 0;
  double y = 0;
};

using Curve = std::vector<Point>;

// For drawing: points too close to tell apart are left out. Both are empty unless there are both classes.
Curve roc_curve(const Ranking& ranking);               // Sensitivity against false positive rate.
Curve precision_recall_curve(const Ranking& ranking);  // In steps, so that its area is the auPRC.

}  // namespace sixma
