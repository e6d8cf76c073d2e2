#include <fmt/format.h>

#include "tests/apps/fitting.hpp"

namespace sixma {
namespace {

TEST_CASE_FIXTURE(Fitting, "training that is killed again and again ends with the same bytes") {
  std::mt19937 random(1);
  for (const std::string job :
       {"train $FIT --epochs 60 -o", "cv $FIT --epochs 8 --folds 3 --ensemble 2 --json"}) {
    CAPTURE(job);
    succeeds("rm -f state; sixma " + job + " whole");
    const std::string resume = "sixma " + job + " resumed --checkpoint state --checkpoint-every 0.001";
    for (const char* signal : {"KILL", "TERM", "KILL", "USR1", "KILL"}) {
      const Outcome outcome =
          shell(fmt::format("rm -f log; {} 2>log & await log device; await state '\"step\"'; sleep 0.0{}; "
                            "kill -{} $!; wait $!",
                            resume, random() % 5, signal));
      CHECK((outcome.status == 0 || outcome.status == (signal[0] == 'K' ? 137 : 75)));
    }
    succeeds(resume + " && cmp whole resumed");
    CHECK(folder.names() == std::vector<std::string>{"data.csv", "log", "resumed", "state", "whole"});
  }
}

TEST_CASE_FIXTURE(Fitting, "a signal saves before the timer does, and says that the job is unfinished") {
  for (const std::string signal : {"TERM", "USR1"}) {
    // It waits ever longer, until a fold has finished.
    check_fails(R"(for wait in 0.05 0.2 1 5 30; do
          rm -f state
          sixma cv $FIT --epochs 20 --folds 60 --repeats 100 --threads 1 --checkpoint state --checkpoint-every 1e6 &
          await state format; sleep $wait; kill -)" +
                    signal + R"( $!; wait $!; status=$?
          grep -q fold1 state && exit $status
        done)",
                75, "the same command resumes from state");
  }
}

TEST_CASE_FIXTURE(Fitting, "a checkpoint of another run, or a damaged one, is refused and left alone") {
  const std::string train = "sixma train $FIT --epochs 10 -o model ";
  succeeds(train + "--checkpoint state; cp state saved; cp model parent");
  const auto check_refuses = [&](const std::string& command, std::string_view message) {
    check_fails(command + " --checkpoint state", 1, message);
    succeeds("cmp state saved");
  };
  check_refuses(train + "--seed 2", "for the seed it has '1', and this run has '2'");
  check_refuses(train + "--dropout 0.5", "--dropout 0.5");
  check_refuses(train + "--holdout 0.01", "another run");
  check_refuses(train + "--init parent", "for the initial model");
  check_refuses("sixma cv $FIT --epochs 10", "for the command");
  succeeds("cp data.csv kept.csv; sed -i '2s/,0/,1/' data.csv");
  check_refuses(train, "for the data");
  succeeds("mv kept.csv data.csv; truncate -s -1 state saved");
  check_refuses(train, "truncated");
  succeeds("cp parent state; cp parent saved");
  check_refuses(train, "another kind of file");

  check_fails(train + "--checkpoint ./model", 2, "two results");
  check_fails(train + "--checkpoint data.csv", 1, "would overwrite the input");
  check_fails(train + "--checkpoint nowhere/state", 1, "cannot write nowhere/state");
  check_fails(train + "--checkpoint state.json", 2, "does not write .json");
  check_fails(train + "--checkpoint -", 2, "plain file");
  check_fails(train + "--checkpoint-every 5", 2, "needs --checkpoint");
}

TEST_CASE_FIXTURE(Fitting, "the shards of cv merge into the results of one run") {
  const std::string cv = "sixma cv $FIT --epochs 2 --folds 2 --repeats 2 ";
  succeeds(cv + "--json whole.json --scores whole.tsv >whole.txt");
  succeeds("for i in 0 1 2; do " + cv + "--shard $i/3 -o part$i || exit; done");
  succeeds(cv + "--merge part2 part0 part1 --json merged.json --scores merged.tsv --report page >merged.txt");
  succeeds(
      "for kind in json tsv txt; do cmp whole.$kind merged.$kind || exit; done; grep -q 'fitted on' page");

  check_fails(cv + "--merge part0 part2 part0", 1, "lack 1 of the 4 folds, such as fold 2");
  check_fails(cv + "--shard 0/3 -o part.json", 2, "does not write .json");
  check_fails(cv + "--seed 2 --merge part0 part1 part2", 1, "cannot use part0: it is of another run");
  check_fails(cv + "--merge part0 part1 part2 -o part1", 1, "would overwrite");
  check_fails(cv + "--shard 0/3", 2, "needs -o");
  check_fails(cv + "--shard 0/3 -o part --json out", 2, "--merge");
  check_fails(cv + "--shard 3/3 -o part", 2, "I/N");
}

TEST_CASE_FIXTURE(Fitting, "a merge needs no GPU, even if the shards' command names one") {
  const std::string cv = "sixma cv --labelled data.csv --arch markov ";
  succeeds(cv + "--shard 0/1 -o part && " + cv + "--device cuda:99 --merge part");
}

TEST_CASE_FIXTURE(Fitting, "a shard refuses any checkpoint but its own") {
  const std::string cv = "sixma cv --labelled data.csv --arch markov --checkpoint state ";
  succeeds(cv + "--shard 0/2 -o part && " + cv + "--shard 0/2 -o again && cmp part again");
  check_fails(cv + "--shard 1/2 -o part", 1, "for the shard it has '0/2', and this run has '1/2'");
  succeeds("rm state; " + cv);
  check_fails(cv + "--shard 1/2 -o part", 1, "for the shard it has 'none'");
}

}  // namespace
}  // namespace sixma
