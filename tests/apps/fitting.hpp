// What the tests of ranks, shards and checkpoints share.
#pragma once

#include "tests/apps/shell.hpp"
#include "tests/support/planted.hpp"

namespace sixma {

struct Fitting : Shell {
  // $FIT stands for the data and a quick recipe, whose batch is three uneven parts.
  Fitting() {
    folder.write("data.csv", as_table(planted_data(120, 1, {.length = 11})));
    prelude = R"(
      FIT='--labelled data.csv --device cpu --branches dimer --batch 43 --learning-rate 0.01'
      ranks() {
        timeout 200 mpirun --oversubscribe --allow-run-as-root --bind-to none --mca plm isolated --mca pml ob1 \
          --mca btl self,vader --mca oob_tcp_if_include lo -n "$@"
      }
      # Waits until the file $1 holds the text $2, or the last background job has ended.
      await() { until grep -qs "$2" "$1" || ! kill -0 $! 2>/dev/null; do sleep 0.01; done; }
      )";
  }

  void succeeds(const std::string& command) const { output_of(command); }
};

}  // namespace sixma
