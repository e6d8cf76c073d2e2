// What sixma compare works out and shows.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "apps/report/provenance.hpp"
#include "apps/report/results_json.hpp"

namespace sixma {

struct Contest {
  std::vector<StoredRun> runs;
  double alpha = 0.05;
  std::vector<Comparison> comparisons{};  // The first run against each other one.
  std::vector<std::string> cautions{};
};

// Refuses runs on different folds. An empty `metric` is MCC, or accuracy if some fold has no MCC.
Contest compare_runs(std::vector<StoredRun> runs, std::string_view metric, double alpha);

Table test_table(const Contest& contest);
std::string to_text(const Contest& contest);
std::string comparison_page(const Contest& contest, const Provenance& provenance);

}  // namespace sixma
