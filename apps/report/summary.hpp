// An evaluation in words and tables, which the terminal and the report share.
#pragma once

#include <optional>
#include <string>

#include "apps/report/table.hpp"
#include "model/evaluation/evaluation.hpp"

namespace sixma {

// Past this many, as in a jackknife, single folds are too small to mean much.
inline constexpr std::size_t kMostFoldsShown = 100;

// A row for each metric that is defined, and a column for each thing known about it.
Table metrics_table(const Evaluation& evaluation);

// For a table with a column for each metric: `first` and then their titles, or their values.
std::vector<std::string> with_metric_titles(std::vector<std::string> first);
std::vector<std::string> with_metrics(std::vector<std::string> first, const Metrics& metrics);

Facts audit_facts(const Evaluation& evaluation);

// Empty if no test window leaked.
std::optional<std::string> leak_warning(const Evaluation& evaluation);

// The metrics and the audit, for stdout.
std::string to_text(const Evaluation& evaluation);

}  // namespace sixma
