// Every figure here is what sixma 0.1.0 gave. If a test fails, mend the program: users have such files.
#include "tests/support/fixtures.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "data/dataset.hpp"
#include "model/model_file.hpp"
#include "model/scan/threshold.hpp"
#include "tests/apps/shell.hpp"

namespace sixma {
namespace {

struct Released {
  std::string architecture;
  std::array<double, 4> scores;  // Of the first windows of windows.csv.
  float threshold;               // At a false-positive rate of 0.1.
  double recall;
  std::string fact;
};

const Released kModels[] = {
    {"cnn", {0.050378, 0.950638, 0.083229, 0.926411}, 0.8052392F, 0.7, "purine first, strong second"},
    {"ensemble", {0.201794, 0.762068, 0.226942, 0.775723}, 0.60579735F, 0.8, "i6ma-pred, weight 0.750"},
    {"i6ma-pred",
     {0.268924, 0.751609, 0.268979, 0.731099},
     0.5013406F,
     0.85,
     "83 support vectors, C 1, gamma 0.230108"},
    {"markov", {0.000402, 0.793446, 0.100833, 0.909596}, 0.9543959F, 0.35, "8 to 14"},
    {"ricepred", {0.010481, 0.987007, 0.020972, 0.788195}, 0.6598661F, 0.75, "NCP 9 of 21, Markov 3 of 6"}};

struct Format1 : Shell {
  Format1() { output_of("cp '" + fixture("format1") + "'/* . && chmod u+w *"); }
};

void check_scores(const std::string& text, std::span<const double> expected, double tolerance) {
  const Table table = table_of(text);
  REQUIRE(table.size() == 161);
  const auto column = std::ranges::find(table.front(), "score") - table.front().begin();
  for (std::size_t i = 0; i < expected.size(); ++i)
    CHECK(std::abs(std::stod(table[i + 1].at(column)) - expected[i]) < tolerance);
}

TEST_CASE_FIXTURE(Format1, "models of format 1 open whole") {
  const Dataset data = read_dataset({.labelled = {folder.path("windows.csv")}}, std::nullopt);
  for (const Released& released : kModels) {
    CAPTURE(released.architecture);
    const std::string file = released.architecture + ".safetensors";
    check_scores(shell("sixma predict windows.csv --device cpu -m " + file).out, released.scores, 2e-5);
    const std::string shown = shell("sixma info " + file).out;
    for (const std::string_view fact : {std::string_view(released.fact),
                                        {"21 bases around A"},
                                        {"d9c9ff78d6b6a849"},
                                        {"sixma 0.1.0"},
                                        {"60 positive and 60 negative"}})
      CHECK_MESSAGE(contains(shown, fact), shown);

    const auto [model, card] = open_model(folder.path(file));
    CHECK(model->architecture() == released.architecture);
    CHECK(threshold_for_false_positives(card.held_out, 0.1) == released.threshold);
    CHECK(rates_at(card.held_out, released.threshold).recall == released.recall);
    REQUIRE(card.held_out.rows.size() == 40);
    std::vector<std::uint8_t> trained_on(data.size(), 1);
    for (const std::uint32_t row : card.held_out.rows) trained_on.at(row) = 0;
    CHECK(card.sketch.seen(data.windows) == trained_on);
  }
}

// It has one fold done, and the network of the other in training.
TEST_CASE_FIXTURE(Format1, "a checkpoint of format 1 resumes to the result of its release") {
  const Outcome outcome = shell(
      "sixma cv --labelled windows.csv --folds 2 --init cnn.safetensors --properties properties.tsv --epochs "
      "12 "
      "--batch 16 --learning-rate 0.001 --dropout 0.25 --device cpu --checkpoint cv.checkpoint --scores "
      "scores.tsv");
  REQUIRE_MESSAGE(outcome.status == 0, outcome.err);
  CHECK(contains(outcome.err, "resuming after step 35 of 60"));
  check_scores(folder.read("scores.tsv"),
               std::array{0.052360, 0.966736, 0.063232, 0.938409, 0.039531, 0.970641, 0.026445, 0.963057},
               1e-3);
}

TEST_CASE_FIXTURE(Format1, "a checkpoint of format 1 with finished members resumes") {
  output_of(
      "sixma train --labelled windows.csv --holdout 0.25 --arch markov --crop 7 --ensemble 2 "
      "--device cpu --checkpoint members.checkpoint -o resumed.safetensors");
  check_scores(shell("sixma predict windows.csv -m resumed.safetensors").out, kModels[3].scores, 2e-5);
}

}  // namespace
}  // namespace sixma
