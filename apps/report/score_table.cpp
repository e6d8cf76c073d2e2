#include "apps/report/score_table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iterator>

namespace sixma {

void write_scores(OutputFile& file, char separator, const Dataset& data, const Tests& tests) {
  const auto& [scores, names, confidences, weights] = tests.scored;
  std::vector<std::string> header{"sequence", "label", "score", "leaked"};
  if (!tests.folds.empty()) header.insert(header.begin() + 2, {"repeat", "fold"});
  header.insert(header.end(), names.begin(), names.end());
  file.write(fmt::format("{}\n", fmt::join(header, std::string(1, separator))));

  std::string line;
  for (std::size_t test = 0; test < scores.size(); ++test) {
    const std::size_t row = test % data.size();
    const auto add = [&](auto value) { fmt::format_to(std::back_inserter(line), "{}{}", separator, value); };
    line = data.windows.letters(row);
    add(int{data.labels[row]});
    if (!tests.folds.empty()) {
      add(test / data.size() + 1);
      add(tests.folds[test] + 1);
    }
    add(scores[test]);
    add(tests.leaks[test] != 0 ? 1 : 0);
    for (std::size_t i = 0; i < names.size(); ++i) add(confidences[test * names.size() + i]);
    file.write(line += '\n');
  }
}

}  // namespace sixma
