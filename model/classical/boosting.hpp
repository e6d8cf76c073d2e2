// Boosted trees grown by XGBoost, with the paper's settings: 100 trees of depth 3 at rate 0.1.
#pragma once

#include <vector>

#include "model/classical/feature_table.hpp"
#include "model/classical/forest.hpp"

namespace sixma {

// XGBoost's own method: splits and leaves from second-order gains, with an L2 penalty of 1.
Forest fit_xgboost(const FeatureTable& features, LabelSpan labels);

// Friedman's method, as in scikit-learn: least-squares splits of the residuals, then Newton leaves.
Forest fit_gbdt(const FeatureTable& features, LabelSpan labels);

// Each column's mean gain per split in XGBoost's trees, or 0 if no tree uses it.
std::vector<double> xgboost_importances(const FeatureTable& features, LabelSpan labels);

}  // namespace sixma
