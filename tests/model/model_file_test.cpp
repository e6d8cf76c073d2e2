#include "model/model_file.hpp"

#include <doctest/doctest.h>

#include "engine/devices.hpp"
#include "model/cnn/probe.hpp"
#include "model/evaluation/metrics.hpp"
#include "tests/support/planted.hpp"
#include "tests/support/program.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

StoredModel small_model(const Dataset& data) {
  const CnnDesign design{
      data.shape, {BranchKind::kDpp, BranchKind::kDensity}, {{"a", "b: c"}, std::vector<float>(32, 0.5)}};
  return {std::make_shared<CnnModel>(Probe(design).model()),
          {{{"second", "x: y"}, {"first", ""}}, {{0.25, 1}, {0, 1}}, Sketch(data.windows)}};
}

TEST_CASE("a saved model reloads whole") {
  const Dataset data = planted_data(20, 1, {21, 'C'});
  const StoredModel saved = small_model(data);
  const StoredModel loaded = parse_model(serialize(saved));
  CHECK(loaded.model->shape() == data.shape);
  CHECK(loaded.card.provenance == saved.card.provenance);
  CHECK(loaded.card.sketch.seen(data.windows) == std::vector<std::uint8_t>(20, 1));
  CHECK((serialize(loaded) == serialize(saved)));
  Progress silent;
  const auto scores = [&](const StoredModel& stored) {
    return stored.model->predictor({cpu_backend(), silent}, 0)->score(data.windows.span());
  };
  CHECK(scores(loaded) == scores(saved));
}

TEST_CASE("a model file that is wrong is refused with the cause") {
  const std::string bytes = serialize(small_model(planted_data(20, 1)));
  const auto error_for = [](const std::string& damaged) { return error_of([&] { parse_model(damaged); }); };
  const auto error_with = [&](const std::string& key, const std::string& value) {
    TensorFile file = TensorFile::parse(bytes);
    file.set_text(key, value);
    return error_for(file.serialize());
  };
  CHECK(contains(error_with("format_version", "2"), "upgrade sixma"));
  CHECK(contains(error_with("architecture", "transformer"), "newer sixma"));
  CHECK(contains(error_with("window_length", "43"), "dpp.dense.weight"));
  CHECK(contains(error_with("window_length", "2000000001"), "window_length"));
  CHECK(contains(error_with("centre", "N"), "centre"));
  CHECK(contains(error_with("branches", ""), "no branches"));
  CHECK(contains(error_with("format", "pt"), "another program"));
  CHECK(contains(error_for(bytes.substr(0, bytes.size() / 2)), "truncated"));
  CHECK(contains(error_for(">a\nACGTACGTACGT\n"), "not a safetensors file"));
  CHECK(contains(error_for("version https://git-lfs.github.com/spec/v1\n"), "git lfs pull"));
  CHECK(contains(error_for("\x89HDF\r\n\x1a\n" + std::string(100, '\0')), "damaged HDF5"));
  CHECK(contains(error_of([] { open_model("rise"); }), "rice"));
}

TEST_CASE("the bundled rice model has a held-out tenth of Lv, on which it scores at least 93.7%") {
  const HeldOut held_out = open_model("rice").card.held_out;
  CHECK(held_out.scores.size() == 30'800);
  CHECK(measure(held_out.scores, held_out.labels).accuracy.value_or(0) >= 0.937);
}

TEST_CASE("the bundled arabidopsis model has held-out scores for scan, with a recall over 85%") {
  const HeldOut held_out = open_model("arabidopsis").card.held_out;
  CHECK(held_out.scores.size() == 6308);
  CHECK(measure(held_out.scores, held_out.labels).sensitivity.value_or(0) > 0.85);
}

}  // namespace
}  // namespace sixma
