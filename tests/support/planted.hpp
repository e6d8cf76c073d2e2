#pragma once

#include <string>

#include "data/dataset.hpp"
#include "engine/random.hpp"

namespace sixma {

// Random windows, alternately negative and positive. A positive has GG after its centre, and a negative
// never.
inline Dataset planted_data(std::size_t count, std::uint64_t seed, WindowShape shape = {}) {
  Random random(seed);
  Dataset data{shape};
  while (data.size() < count) {
    std::string letters = random_letters(random, shape.length, kBaseLetters);
    letters[shape.flank()] = shape.centre;
    const bool positive = data.size() % 2 == 1;
    if (positive) letters.replace(shape.flank() + 1, 2, "GG");
    if (!positive && letters.compare(shape.flank() + 1, 2, "GG") == 0) continue;
    data.windows.try_append(letters);
    data.labels.push_back(positive ? 1 : 0);
  }
  return data;
}

// As --labelled reads it.
inline std::string as_table(const Dataset& data) {
  std::string text = "sequence,label\n";
  for (std::size_t row = 0; row < data.size(); ++row)
    text += data.windows.letters(row) + (data.labels[row] != 0 ? ",1\n" : ",0\n");
  return text;
}

}  // namespace sixma
