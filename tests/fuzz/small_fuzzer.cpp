// The results that compare reads, through to its page, and tables of dinucleotide properties.
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

#include "apps/report/comparison.hpp"
#include "model/properties/property_table.hpp"
#include "tests/fuzz/harness.hpp"

namespace sixma {
namespace {

void compare_with_its_reverse(const std::string& path) {
  std::vector<StoredRun> runs(2, read_run(path));
  std::ranges::reverse(runs.back().folds);
  const Contest contest = compare_runs(std::move(runs), "", 0.05);
  const double p_value = contest.comparisons.front().test.p_value;
  require(p_value >= 0 && p_value <= 1, "a p-value lies from 0 to 1");
  require(nlohmann::json::accept(to_json(contest.comparisons)), "the result is JSON");
  require(!to_text(contest).empty(), "there is a verdict");
  require(comparison_page(contest, {}).find("<script") == std::string::npos, "a file's text stays text");
}

void read_table(const std::string& path) {
  const DppTable table = standardize(read_properties(path));
  require(!table.names.empty() && table.values.size() == 16 * table.names.size(),
          "each property has 16 values");
  // A model file holds them one a line.
  for (const std::string& name : table.names)
    require(!name.empty() && name.find('\n') == std::string::npos, "a name is one line");
  require(std::ranges::all_of(table.values, [](float value) { return std::abs(value) <= 4; }),
          "the z-scores of 16 values lie within 4");
}

}  // namespace

void fuzz(std::string_view bytes) {
  const std::string path = as_file(bytes);
  accepts([&] { bytes.starts_with('{') ? compare_with_its_reverse(path) : read_table(path); });
}

}  // namespace sixma
