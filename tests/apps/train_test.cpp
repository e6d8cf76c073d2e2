#include <doctest/doctest.h>

#include "tests/support/planted.hpp"
#include "tests/support/program.hpp"

namespace sixma {
namespace {

struct Training {
  Training() { folder.write("data.csv", as_table(planted_data(200, 1))); }
  Outcome train(const std::string& options) const {
    return run(folder, "sixma train --labelled data.csv --device cpu " + options);
  }

  TempDir folder;
};

TEST_CASE_FIXTURE(Training, "the same seed gives the same model bytes with any threads") {
  const std::string recipe = "--epochs 3 --batch 50 --holdout 0.2 ";
  REQUIRE(train(recipe + "--threads 1 -o one").status == 0);
  REQUIRE(train(recipe + "--threads 3 -q -o three").status == 0);
  REQUIRE(train(recipe + "--seed 2 -o other").status == 0);
  CHECK((folder.read("one") == folder.read("three")));
  CHECK((folder.read("one") != folder.read("other")));
}

TEST_CASE_FIXTURE(Training, "the card's command makes the model again") {
  const Outcome first =
      train("--epochs 4 --branches density,monomer --prior data --holdout 0.25 --seed 7 -o first");
  REQUIRE(first.status == 0);
  CHECK(contains(first.out, "monomer, density"));
  CHECK(contains(first.out, "75 positive and 75 negative"));
  CHECK(run(folder, "sixma info first").out == first.out);
  REQUIRE(run(folder, "$(sixma info first | sed -n 's/^command *//p') --device cpu -o second").status == 0);
  CHECK((folder.read("first") == folder.read("second")));
}

TEST_CASE_FIXTURE(Training, "a small set holds out nothing by default") {
  const Outcome outcome = train("--epochs 4 --branches dimer -o model");
  CHECK(contains(outcome.out, "100 positive and 100 negative"));
  CHECK(contains(outcome.out, "nothing"));
}

TEST_CASE_FIXTURE(Training, "sequences in both classes are counted, even when quiet") {
  const std::string options = "--epochs 4 --branches Dimer -q -o model";
  CHECK(train(options).err.empty());
  run(folder, "grep ',1' data.csv | head -3 | sed 's/,1/,0/p' > flipped.csv");
  const Outcome outcome = train("--labeled flipped.csv " + options);
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.err, "sequences in both classes: 3;"));
}

TEST_CASE_FIXTURE(Training, "fine-tuning does not report on windows that its parent saw") {
  REQUIRE(train("--epochs 4 --branches dimer -o parent").status == 0);
  const Outcome child = train("--init parent --epochs 1 --holdout 0.2 -o child");
  CHECK(child.status == 0);
  CHECK(contains(child.err, "40 of the 40 held-out windows"));
  CHECK_FALSE(contains(child.out, "accuracy"));
  CHECK(train("--init parent --branches monomer -o other").status == 2);
}

TEST_CASE_FIXTURE(Training, "training that goes wrong saves nothing") {
  const Outcome wild = train("--epochs 3 --learning-rate 10 -o model");
  CHECK(wild.status == 1);
  CHECK((contains(wild.err, "diverged") || contains(wild.err, "calls every window")));
  const Outcome one_class = run(folder, "grep -v ',0' data.csv | sixma train --labelled - -o model");
  CHECK(one_class.status == 1);
  CHECK(contains(one_class.err, "both positive and negative"));
  CHECK(folder.names() == std::vector<std::string>{"data.csv"});
}

TEST_CASE_FIXTURE(Training, "wrong usage exits with 2 and names the option") {
  for (const std::string options : {"--epochs 0", "--epochs 2.5", "--dropout nan", "--dropout 1", "--seed -1",
                                    "--prior none", "--threads 0"}) {
    CAPTURE(options);
    const Outcome outcome = train(options + " -o model");
    CHECK(outcome.status == 2);
    CHECK(contains(outcome.err, options.substr(0, options.find(' '))));
  }
  CHECK(train("--branches trimer -o model").status == 2);
  CHECK(train("-o model.gz").status == 2);
  CHECK(run(folder, "sixma train -o model").status == 2);
  CHECK(run(folder, "sixma").status == 2);
}

TEST_CASE_FIXTURE(Training, "an option that can have no effect is not taken in silence") {
  CHECK(contains(train("--arch markov --ensemble 2 -q -o model").err, "--ensemble gains nothing"));
  CHECK(train("--arch markov -q -o model").err.empty());

  run(folder,
      "(echo dimer,value; for dimer in {A,C,G,T}{A,C,G,T}; do echo $dimer,$((++i)); done) > table.csv");
  const std::string options = "--epochs 4 --properties table.csv -q -o model --branches ";
  CHECK(contains(train(options + "dimer").err, "--properties changes no score"));
  CHECK(train(options + "dimer,DPP").err.empty());

  CHECK(contains(run(folder, "sixma scan genome.fa --fpr 0.1 --threshold 0.5").err, "excludes"));
}

TEST_CASE_FIXTURE(Training, "train will not write over its data") {
  const std::string before = folder.read("data.csv");
  CHECK(train("-o ./data.csv").status != 0);
  CHECK(folder.read("data.csv") == before);
}

TEST_CASE_FIXTURE(Training, "a GPU that is not there fails before the data is read") {
  const Outcome outcome = run(folder, "sixma train --labelled missing.csv --device cuda:99 -o model");
  CHECK(outcome.status == 1);
  CHECK(contains(outcome.err, "--device cuda:99: "));
}

TEST_CASE_FIXTURE(Training, "a scorer that cannot run is refused before training") {
  const Outcome outcome = train("--scorer fused -o model");
  CHECK(contains(outcome.err, "--scorer fused needs"));
  CHECK_FALSE(contains(outcome.err, "training on"));
}

TEST_CASE("info passes its self-test") {
  const Outcome outcome = run(TempDir(), "sixma info");
  CHECK(outcome.status == 0);
  CHECK(contains(outcome.out, "fp32 training"));
  CHECK_FALSE(contains(outcome.out, "FAILED"));
}

}  // namespace
}  // namespace sixma
