// What the tests of ranks, shards and checkpoints share.
#pragma once

#include "tests/apps/scoring.hpp"

namespace sixma {

struct Fitting {
  Fitting() { folder.write("data.csv", as_table(planted_data(120, 1, {.length = 11}))); }

  // In `command`, $FIT stands for the data and a quick recipe, whose batch is three uneven parts.
  Outcome shell(const std::string& command) const {
    return run(folder, R"(
      FIT='--labelled data.csv --device cpu --branches dimer --batch 43 --learning-rate 0.01'
      ranks() {
        timeout 200 mpirun --oversubscribe --allow-run-as-root --bind-to none --mca plm isolated --mca pml ob1 \
          --mca btl self,vader --mca oob_tcp_if_include lo -n "$@"
      }
      # Waits until the file $1 holds the text $2, or the last background job has ended.
      await() { until grep -qs "$2" "$1" || ! kill -0 $! 2>/dev/null; do sleep 0.01; done; }
      )" + command);
  }

  void succeeds(const std::string& command) const {
    const Outcome outcome = shell(command);
    REQUIRE_MESSAGE(outcome.status == 0, command, ": ", outcome.out, outcome.err);
  }

  void check_fails(const std::string& command, int status, std::string_view message) const {
    const Outcome outcome = shell(command);
    CHECK_MESSAGE(outcome.status == status, command, ": ", outcome.err);
    CHECK_MESSAGE(contains(outcome.err, message), command, ": ", outcome.err);
  }

  TempDir folder;
};

}  // namespace sixma
