// What the tests of predict, scan and variants share.
#pragma once

#include <doctest/doctest.h>

#include <random>
#include <string>

#include "tests/apps/shell.hpp"
#include "tests/support/planted.hpp"

namespace sixma {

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

struct Scoring : Shell {
  // $M stands for the small model, on the path that starts quickest.
  Scoring() { prelude = "set -o pipefail; M='--model " + small_model() + " --device cpu --scorer layers'; "; }

  std::mt19937 random{1};
};

}  // namespace sixma
