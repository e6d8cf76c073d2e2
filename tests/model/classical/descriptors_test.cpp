#include "model/classical/descriptors.hpp"

#include <doctest/doctest.h>

#include <map>

#include "model/classical/crop.hpp"
#include "model/classical/transitions.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

// The first window's values, by column name without the descriptor's.
std::map<std::string, float> described(const std::string& name, const std::vector<std::string>& sequences) {
  Windows windows(static_cast<int>(sequences[0].size()));
  for (const std::string& sequence : sequences) windows.try_append(sequence);
  const Descriptor descriptor =
      make_descriptor({&name, 1}, windows.length(), transition_probabilities(windows.span()));
  const FeatureTable table = descriptor.describe(windows.span());
  std::map<std::string, float> values;
  for (std::size_t i = 0; i < table.columns; ++i)
    values[descriptor.columns[i].substr(name.size() + 1)] = table.values[i];
  return values;
}

}  // namespace

TEST_CASE("descriptors have the paper's widths") {
  const std::map<std::string, std::size_t> widths{
      {"EIIP", 41},    {"ANF", 41},     {"BINARY", 164}, {"DNC", 16},   {"NCP", 123},
      {"PseEIIP", 64}, {"TNC", 64},     {"KMER", 256},   {"ENAC", 148}, {"NAC", 4},
      {"CKSNAP", 96},  {"RCKMER", 136}, {"Markov", 40}};
  for (const auto& [name, width] : widths) CHECK(described(name, {std::string(41, 'A')}).size() == width);
}

TEST_CASE("descriptors match values worked out on paper") {
  struct Case {
    const char* name;
    const char* column;
    double value;
  };
  const Case cases[] = {
      {"BINARY", "3.T", 1},
      {"BINARY", "3.C", 0},
      {"EIIP", "5", 0.0806},
      {"EIIP", "4", 0.1340},
      {"NCP", "1.weak", 1},
      {"NCP", "4.amino", 1},
      {"NCP", "4.purine", 0},
      {"NCP", "5.purine", 1},
      {"NCP", "3.amino", 0},
      {"ANF", "6", 2.0 / 6},
      {"ANF", "7", 3.0 / 7},
      {"NAC", "T", 4.0 / 11},
      {"DNC", "AT", 2.0 / 10},
      {"DNC", "TA", 1.0 / 10},
      {"TNC", "AAT", 2.0 / 9},
      {"KMER", "CGTA", 1.0 / 8},
      {"KMER", "TACG", 0},
      {"PseEIIP", "AAT", 2.0 / 9 * 0.3855},
      {"RCKMER", "ACGA", 1.0 / 8},
      {"RCKMER", "AATT", 1.0 / 8},
      {"ENAC", "1.A", 2.0 / 5},
      {"ENAC", "7.T", 2.0 / 5},
      {"CKSNAP", "gap1.AT", 3.0 / 9},
      {"CKSNAP", "gap5.AA", 2.0 / 5},
      {"Markov", "1", 2.0 / 3},
      {"Markov", "2", 1.0 / 2},
      {"Markov", "3", 1},
  };
  for (const Case& one : cases) {
    INFO(std::string(one.name), " ", std::string(one.column));
    const auto values = described(one.name, {"AATCGTAAATT", "AAGGGGGGGGG", "ACGGGGGGGGG"});
    CHECK(values.at(one.column) == doctest::Approx(one.value));
  }
}

TEST_CASE("RCKMER is the same on both strands, and compositions add up to one") {
  Random random(1);
  for (const int length : {7, 41, 65, 255}) {
    const std::string bases = random_letters(random, length, kBaseLetters);
    CHECK(described("RCKMER", {bases}) == described("RCKMER", {reverse_complement(bases)}));
    for (const char* name : {"NAC", "DNC", "TNC", "KMER", "RCKMER"}) {
      double sum = 0;
      for (const auto& [column, value] : described(name, {bases})) sum += value;
      CHECK(sum == doctest::Approx(1));
    }
  }
}

TEST_CASE("cropping packed windows equals cropping their letters") {
  Random random(2);
  for (int trial = 0; trial < 300; ++trial) {
    const int length = kShortestWindow + 2 * static_cast<int>(random.below(123));
    const int crop = static_cast<int>(random.below(largest_crop(length) + 1));
    const std::string bases = random_letters(random, length, kBaseLetters);
    Windows whole(length);
    whole.try_append(bases);
    Windows expected(length - 2 * crop);
    expected.try_append(bases.substr(crop, expected.length()));
    const Windows actual = cropped(whole.span(), crop);
    for (int word = 0; word < words_for(expected.length()); ++word) {
      CHECK(actual[0].words[word].low == expected[0].words[word].low);
      CHECK(actual[0].words[word].high == expected[0].words[word].high);
    }
  }
}

}  // namespace sixma
