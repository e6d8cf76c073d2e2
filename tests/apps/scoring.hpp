// What the tests of predict, scan and variants share.
#pragma once

#include <doctest/doctest.h>

#include <random>
#include <string>
#include <vector>

#include "tests/support/planted.hpp"
#include "tests/support/program.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {

using Table = std::vector<std::vector<std::string>>;

inline Table table_of(std::string_view text) {
  Table table;
  for (const std::string& line : split(text, '\n')) table.push_back(split(line, '\t'));
  return table;
}

// A small model with 200 held-out negatives, trained once.
inline std::string small_model() {
  static const TempDir folder;
  static const int status = [] {
    folder.write("data.csv", as_table(planted_data(800, 1)));
    return run(folder,
               "sixma train --labelled data.csv --device cpu --branches dimer --epochs 4 --holdout 0.5 -o "
               "model")
        .status;
  }();
  REQUIRE(status == 0);
  return folder.path("model");
}

struct Scoring {
  // In `command`, $M stands for the small model, on the path that starts quickest.
  Outcome shell(const std::string& command) const {
    return run(folder,
               "set -o pipefail; M='--model " + small_model() + " --device cpu --scorer layers'; " + command);
  }

  std::string output_of(const std::string& command) const {
    const Outcome outcome = shell(command);
    REQUIRE_MESSAGE(outcome.status == 0, command, ": ", outcome.err);
    return outcome.out;
  }

  void check_fails(const std::string& command, int status, std::string_view message) const {
    const Outcome outcome = shell(command);
    CHECK_MESSAGE(outcome.status == status, command);
    CHECK_MESSAGE(contains(outcome.err, message), command, ": ", outcome.err);
  }

  TempDir folder;
  std::mt19937 random{1};
};

}  // namespace sixma
