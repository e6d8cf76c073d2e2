// Model files and checkpoints that are well formed, but that sixma would never write.
#include <fmt/format.h>

#include <cstdint>

#include "engine/bounded_array.hpp"
#include "model/model_file.hpp"
#include "model/training/checkpoint.hpp"
#include "tests/apps/shell.hpp"
#include "tests/support/fixtures.hpp"

namespace sixma {
namespace {

TensorFile released(const std::string& name) {
  return TensorFile::parse(read_stored_bytes(fixture("format1/" + name)));
}

// With `size` and its negative in turn.
void fill(TensorFile& file, const std::string& name, float size) {
  std::vector<float> values = file.get<float>(name, file.shape(name));
  for (float& value : values) value = size = -size;
  file.set<float>(name, values, file.shape(name));
}

struct Hostile : Shell {
  Hostile() { output_of("cp '" + fixture("format1") + "'/{*.csv,*.tsv,cnn.safetensors} ."); }
};

TEST_CASE("numbers that would overflow and leave scores meaningless are refused") {
  for (const auto& [architecture, array] : {std::pair{"cnn", "dpp.conv2.weight"},
                                            {"cnn", "dpp.table"},
                                            {"ricepred", "features.offsets"},
                                            {"ricepred", "features.factors"},
                                            {"i6ma-pred", "svm.vectors"},
                                            {"ensemble", "member2.svm.weights"}}) {
    TensorFile file = released(fmt::format("{}.safetensors", architecture));
    fill(file, array, 3e38F);
    CHECK_MESSAGE(contains(error_of([&] { parse_model(file.serialize()); }), "values that no training gives"),
                  std::string(array));
  }
}

TEST_CASE_FIXTURE(Hostile, "a network with every weight at the limit still gives scores") {
  TensorFile file = released("cnn.safetensors");
  for (const char* array : {"dpp.table", "dpp.conv1.weight", "dpp.conv2.weight", "dpp.conv3.weight",
                            "dpp.dense.weight", "coordinator.weight"})
    fill(file, array, kLargestWeight);
  folder.write("model", file.serialize());
  const Table table = table_of(shell("sixma predict windows.csv -m model --device cpu").out);
  REQUIRE(table.size() == 161);
  for (const auto& row : std::span(table).subspan(1)) CHECK(std::abs(std::stod(row.at(2)) - 0.5) <= 0.5);
}

// Quadratic time would take minutes here.
TEST_CASE("a header of many entries is refused without delay") {
  std::string header = "{";
  for (int entry = 0; entry < 300'000; ++entry) header += fmt::format(R"("{}":{{}},)", entry);
  header.back() = '}';
  const std::uint64_t size = header.size();
  header.insert(0, reinterpret_cast<const char*>(&size), sizeof size);
  CHECK(contains(error_of([&] { parse_model(header); }), "header is damaged"));
}

TEST_CASE("a checkpoint with a name of endless parts is refused") {
  CHECK(contains(error_of([] { unpack(pack({{std::string(100'000, '.'), ""}})); }), "damaged"));
}

TEST_CASE_FIXTURE(Hostile, "one long name in a card does not multiply its text") {
  TensorFile file = released("markov.safetensors");
  file.set_text("card.provenance.00", std::string(10'000, 'x') + ": y");
  folder.write("model", file.serialize());
  const std::string card = shell("sixma info model").out;
  CHECK(card.size() > 10'000);
  CHECK(card.size() < 12'000);
}

TEST_CASE_FIXTURE(Hostile, "a message that quotes a file cannot drive the terminal") {
  TensorFile file = released("markov.safetensors");
  file.set_text("architecture", "\x1b[2J");
  folder.write("model", file.serialize());
  check_fails("sixma info model", 1, "its architecture ' [2J'");
}

TEST_CASE_FIXTURE(Hostile, "a saved fold of another kind of model is refused") {
  TensorFile file = released("cv.checkpoint");
  Entries pieces = unpack(file);
  TensorFile fold = TensorFile::parse(pieces.at("fold1"));
  fold.set<float>("confidence_weights", {});
  pieces["fold2"] = fold.serialize();
  file.nest("", pack(pieces));
  folder.write("state", file.serialize());
  check_fails(
      "sixma cv --labelled windows.csv --folds 2 --init cnn.safetensors --properties properties.tsv --epochs "
      "12 "
      "--batch 16 --learning-rate 0.001 --dropout 0.25 --device cpu --merge state",
      1, "the folds are of different models");
}

}  // namespace
}  // namespace sixma
