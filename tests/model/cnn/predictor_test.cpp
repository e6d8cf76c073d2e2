#include <doctest/doctest.h>

#include "data/io/line_reader.hpp"
#include "model/cnn/branch_tables.hpp"
#include "model/cnn/probe.hpp"
#include "model/evaluation/metrics.hpp"
#include "model/model_file.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/numbers.hpp"
#include "tests/support/planted.hpp"
#include "tests/support/public_data.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

Progress silent;

double tolerance(const Backend& backend) { return backend.traits().is_gpu ? 1e-3 : 1e-5; }

// Scores, then confidences.
std::vector<float> outputs(Predictor& predictor, WindowSpan windows) {
  std::vector<float> values(windows.count * (1 + predictor.confidence_names().size()));
  predictor.score_into(windows, std::span(values).first(windows.count),
                       std::span(values).subspan(windows.count));
  return values;
}

std::unique_ptr<Predictor> cpu_layers(const Model& model) {
  return model.predictor({cpu_backend(), silent, Precision::kFp32, Scorer::kLayers}, 0);
}

// Random bases, with every A and T a wanted site but for those near the ends.
struct RandomStretch {
  RandomStretch(std::size_t words, int window_length) : bases(words), plus(words), minus(words) {
    Random random(1);
    for (BasePlanes& word : bases) word = {random.next(), random.next()};
    for (std::size_t w = 1; w + 2 < words; ++w) {
      plus[w] = ~bases[w].low & ~bases[w].high;
      minus[w] = bases[w].low & ~bases[w].high;
    }
    view = {bases.data(), plus.data(), minus.data(), words, window_length};
  }

  std::vector<BasePlanes> bases;
  std::vector<std::uint64_t> plus, minus;
  PackedStretch view;
};

void check_tables(Backend& backend, const Model& model) {
  const auto tables = model.predictor({backend, silent, Precision::kMixed, Scorer::kTables}, 0);
  REQUIRE(tables->method() == "tables");
  Windows windows = planted_data(3000, 1, model.shape()).windows;
  for (const char base : std::string("ACGT")) windows.try_append(std::string(windows.length(), base));
  CHECK(largest_difference(outputs(*tables, windows.span()), outputs(*cpu_layers(model), windows.span())) <
        tolerance(backend));

  const RandomStretch stretch(200, windows.length());
  std::vector<SiteCall> all;
  tables->Predictor::scan(stretch.view, 0, all);
  REQUIRE(all.size() > 6000);
  // A threshold that is some site's very score must keep that site.
  for (const float threshold : {0.0F, all[0].score, all[1].score, 0.5F, 0.97F, 1.0F}) {
    std::vector<SiteCall> wanted = all;
    std::erase_if(wanted, [&](const SiteCall& call) { return call.score < threshold; });
    std::vector<SiteCall> found;
    tables->scan(stretch.view, threshold, found);
    CHECK((found == wanted));
  }
}

DEVICE_TEST("tables agree with the layers, and a thresholded scan with the full one filtered") {
  check_tables(backend, *open_model("rice").model);
}

DEVICE_TEST("tables serve any short window, and a density branch that argues against a site") {
  for (const int length : {11, 63}) {
    const Probe probe({{length, 'A'}, {BranchKind::kMonomer, BranchKind::kDensity}});
    Weights weights = probe.model().weights();
    weights.values[probe.model().layout().coordinator.weights + 1] = -3;
    weights.values[probe.model().output_bias()] = 0;
    check_tables(backend, *probe.model().with_weights(weights));
  }
}

TEST_CASE("tables are built for the branches that fit in memory") {
  const Probe probe({});
  const BranchTables tables(cpu_backend(), probe.model().layout(), probe.model().weights().values, 100 << 20);
  CHECK(tables.covered() == 1);
  CHECK(tables.short_of_memory());
}

TEST_CASE("auto builds tables only for a job that repays them, and a window that has them") {
  const Compute compute{cpu_backend(), silent};
  const Probe short_window({{11, 'A'}, {BranchKind::kMonomer}});
  CHECK(short_window.model().predictor(compute, 1000)->method() == "layers");
  const std::size_t large = short_window.model().predictor(compute, 1)->tables_pay_from();
  CHECK_FALSE(short_window.model().predictor(compute, large - 1)->uses_tables());
  CHECK(short_window.model().predictor(compute, large)->uses_tables());
  CHECK(Probe(CnnDesign{{65, 'A'}}).model().predictor(compute, kManyWindows)->method() == "layers");
}

DEVICE_TEST("a window's score does not depend on its batch") {
  const auto predictor = open_model("rice").model->predictor({backend, silent}, 0);
  const std::size_t chunk = 16 * backend.traits().scoring_batch;
  const Windows windows = planted_data(chunk + 2, 1).windows;
  const std::vector<float> all = predictor->score(windows.span());
  for (const std::size_t count : {std::size_t{1}, chunk - 1, chunk, chunk + 1}) {
    CHECK((predictor->score(windows.span().slice(1, count)) == std::vector(&all[1], &all[1] + count)));
  }
}

void check_keras_outputs(Backend& backend) {
  LineReader lines(public_data("published/keras-outputs.tsv"));
  lines.next();
  Windows windows(41);
  std::vector<float> scores;
  std::vector<float> confidences;
  while (const auto line = lines.next()) {
    const std::vector<std::string> fields = split(*line, '\t');
    REQUIRE(windows.try_append(fields.at(0)));
    scores.push_back(std::stof(fields.at(1)));
    for (int b = 0; b < 4; ++b) confidences.push_back(std::stof(fields.at(2 + b)));
  }
  REQUIRE(windows.size() == 256);
  scores.insert(scores.end(), confidences.begin(), confidences.end());
  const ModelPointer model = open_model(public_data("published/i6ma-cnn.h5")).model;
  for (const Scorer path : {Scorer::kAuto, Scorer::kLayers, Scorer::kTables}) {
    CHECK(largest_difference(
              outputs(*model->predictor({backend, silent, Precision::kMixed, path}, 0), windows.span()),
              scores) < tolerance(backend));
  }
}

TEST_CASE("the authors' model gives Keras's outputs [cpu]" * needs_public_data()) {
  check_keras_outputs(cpu_backend());
}

TEST_CASE("the authors' model gives Keras's outputs [gpu]" *
          doctest::skip(!has_public_data() || needs_gpu().data)) {
  check_keras_outputs(*open_cuda_backend(0));
}

TEST_CASE("the authors' model scores 93.02% on Lv and 90.06% on Chen" * needs_public_data()) {
  const auto predictor = open_model(public_data("published/i6ma-cnn.h5"))
                             .model->predictor({cpu_backend(), silent}, kManyWindows);
  const auto accuracy = [&](const std::string& name) {
    const Dataset data =
        read_dataset({{public_data(name + ".positive.fa.gz")}, {public_data(name + ".negative.fa.gz")}, {}},
                     WindowShape{});
    return std::lround(1e4 *
                       measure(predictor->score(data.windows.span()), data.labels).accuracy.value_or(0));
  };
  CHECK(accuracy("rice/lv") == 9302);
  CHECK(accuracy("rice/chen") == 9006);
}

}  // namespace
}  // namespace sixma
