#include "model/interpret/motifs.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "engine/devices.hpp"
#include "model/architectures.hpp"
#include "model/attention/attention_model.hpp"
#include "model/dataset/splits.hpp"
#include "model/interpret/mutagenesis.hpp"
#include "tests/support/sequences.hpp"

namespace sixma {
namespace {

// Counts windows in which the upper-case bases share the attention evenly.
std::vector<std::pair<std::string, std::size_t>> counted(const std::vector<std::string>& marked,
                                                         std::size_t most) {
  Windows windows(static_cast<int>(marked.front().size()));
  ActiveCounts counts(windows.length(), 4);
  for (const std::string& letters : marked) {
    const auto is_upper = [](char letter) { return letter < 'a'; };
    std::vector<float> attention;
    for (const char letter : letters)
      attention.push_back(is_upper(letter) ? 1.0F / std::ranges::count_if(letters, is_upper) : 0);
    windows.try_append(letters);
    counts.add(windows[windows.size() - 1], active_bases(attention));
  }
  std::vector<std::pair<std::string, std::size_t>> found;
  for (const MotifCode code : counts.top(most))
    found.emplace_back(motif_letters(code, 4), counts.windows_with(code));
  return found;
}

using Counted = decltype(counted({}, 0));

TEST_CASE("the paper's example: active regions CATAT, ATATG and CCATAT give ATAT") {
  CHECK(counted({"ggCATATgcc", "ATATGccagg", "tggaCCATAT"}, 9) ==
        Counted{{"ATAT", 3}, {"CATA", 2}, {"CCAT", 1}, {"TATG", 1}});
}

TEST_CASE("a motif counts once a window, only inside one run, and an even share is not active") {
  CHECK(counted({"AAAAAcAAAA", "AAaAAgCCCt", "GGGGGGGGGG"}, 9) == Counted{{"AAAA", 1}});
}

TEST_CASE("enrichment is Fisher's exact test") {
  // From scipy.stats.fisher_exact with alternative="greater".
  CHECK(enrichment_p({1, 3}, {4, 4}) == doctest::Approx(17.0 / 70));
  CHECK(enrichment_p({6000, 6600}, {154'000, 154'000}) / 2.5200862e-08 == doctest::Approx(1));
  CHECK(enrichment_p({5, 0}, {10, 10}) == doctest::Approx(1));
}

// Each G adds a worth that depends on its position.
struct CountsG final : Predictor {
  std::string method() const override { return "test"; }
  void score_into(WindowSpan windows, std::span<float> scores, std::span<float>) override {
    for (std::size_t i = 0; i < windows.count; ++i) {
      scores[i] = 0;
      for (int p = 0; p < windows.length; ++p)
        scores[i] += kBaseLetters[windows[i].base(p)] == 'G' ? worth(p) : 0;
    }
  }
  static float worth(int position) { return static_cast<float>(position + 1) / 8192; }
};

TEST_CASE("explain gives the effect of every change but those of the centre") {
  std::mt19937 random(1);
  Windows windows(101);
  for (int i = 0; i < 3; ++i)
    windows.try_append(random_letters(random, 50) + "A" + random_letters(random, 50));
  CountsG predictor;
  const std::vector<Explanation> explanations = explain(predictor, windows.span());
  for (std::size_t i = 0; i < windows.size(); ++i) {
    CHECK(explanations.at(i).score == predictor.score(windows.span())[i]);
    for (int p = 0; p < 101; ++p) {
      const float worth = p == 50 ? 0 : CountsG::worth(p);
      const bool is_g = windows.letters(i)[p] == 'G';
      CHECK(explanations[i].effects[p] ==
            (is_g ? std::array{-worth, -worth, 0.0F, -worth} : std::array{0.0F, 0.0F, worth, 0.0F}));
      CHECK(explanations[i].importance(p) == doctest::Approx(is_g ? worth : -worth / 3));
    }
  }
}

TEST_CASE("a motif's evidence, worked by hand") {
  Dataset data{{11, 'A'}};
  std::vector<ActiveBases> active;
  ActiveCounts counts(11, 4);
  const auto add = [&](int copies, std::uint8_t label, std::string_view letters) {
    for (int i = 0; i < copies; ++i) {
      data.windows.try_append(letters);
      data.labels.push_back(label);
      active.emplace_back();
      for (int p = 0; p < 11; ++p) active.back()[p] = letters[p] < 'a';
      if (label == 1) counts.add(data.windows[data.size() - 1], active.back());
    }
  };
  add(30, 1, "GTCGcaccccc");
  add(10, 1, "cGTCGacGTCG");
  add(10, 1, "cccccaccccc");
  add(2, 0, "GTCGcaccccc");
  add(1, 0, "gtcgcaccccc");
  add(17, 0, "cccccaccccc");
  Progress silent;
  const AttentionModel model({data.shape}, {AttentionModel({data.shape}).initial_values(1, 0)});
  AttentionReader reader(model, {cpu_backend(), silent});
  AttentionSurvey survey(data, 4, reader, silent);
  survey.active = active;
  survey.counts = counts;

  CountsG predictor;
  const Motif motif = find_motifs(data, survey, predictor, 1, silent).at(0);
  const Motif::Contrast contrast = motif.contrast.value_or(Motif::Contrast{});
  CHECK(motif.letters == "GTCG");
  CHECK(motif.offset == -5);
  CHECK(motif.places == 50);
  CHECK(motif.active_share == doctest::Approx(0.8));
  CHECK(contrast.active_share == doctest::Approx(0.1));
  CHECK(contrast.enrichment == doctest::Approx(8));
  // Presence is the weaker test here. It is corrected for 256 motifs, each at 8 offsets or anywhere.
  CHECK(contrast.p_value / enrichment_p({3, 40}, {20, 50}) == doctest::Approx(256 * 9));
  // The base before is C at 20 places, and past the window's end at 30.
  CHECK(motif.matrix.at(kMotifFlank - 1) == BaseShares{0.15, 0.15, 0.15, 0.55});
}

// Positives have `motif` on a random side of the centre, at a random place.
Dataset with_planted(const std::string& motif, std::size_t count) {
  constexpr std::size_t kFlank = 10;
  std::mt19937 random(1);
  Dataset data{{2 * kFlank + 1, 'A'}};
  while (data.size() < count) {
    std::string sides[] = {random_letters(random, kFlank), random_letters(random, kFlank)};
    data.labels.push_back(data.size() % 2);
    const std::size_t start = random() % (kFlank + 1 - motif.size());
    if (data.labels.back() == 1) sides[random() % 2].replace(start, motif.size(), motif);
    data.windows.try_append(sides[0] + "A" + sides[1]);
  }
  return data;
}

// Scores 1 with the planted motif and 0 without, so mutating the motif costs all of the score.
struct SeesMotif final : Predictor {
  static constexpr const char* kMotif = "GTCACG";
  std::string method() const override { return "test"; }
  void score_into(WindowSpan windows, std::span<float> scores, std::span<float>) override {
    Windows copies(windows.length);
    for (std::size_t i = 0; i < windows.count; ++i) {
      copies.append(windows[i]);
      scores[i] = copies.letters(i).find(kMotif) == std::string::npos ? 0 : 1;
    }
  }
};

std::vector<Motif> learn_motifs(const Dataset& data, std::uint64_t seed, int width, int epochs) {
  Progress silent;
  const Compute compute{cpu_backend(), silent};
  const auto learner =
      make_learner({"attention", {.epochs = epochs, .branches = {"monomer"}}}, data, compute);
  const ModelPointer model = learner->fit(all_rows(data.size()), seed, silent).model;
  AttentionReader reader(*model, compute);
  REQUIRE_FALSE(reader.empty());
  SeesMotif scorer;
  return find_motifs(data, {data, width, reader, silent}, scorer, 5, silent);
}

TEST_CASE("a planted 6-mer is the top motif for three seeds, with its evidence") {
  const Dataset data = with_planted(SeesMotif::kMotif, 1000);
  for (const std::uint64_t seed : {1, 2, 3}) {
    CAPTURE(seed);
    const Motif top = learn_motifs(data, seed, 6, 5).at(0);
    CHECK(top.letters == SeesMotif::kMotif);
    CHECK(top.contrast.value_or(Motif::Contrast{}).p_value < 1e-6);
    CHECK(top.score_lost == doctest::Approx(1).epsilon(0.01));
    CHECK(top.matrix.at(kMotifFlank) == BaseShares{0, 0, 1, 0});
  }
}

TEST_CASE("with nothing planted nothing is significant, though the model has memorized the labels") {
  const std::vector<Motif> motifs = learn_motifs(with_planted("", 400), 1, 3, 20);
  REQUIRE(motifs.size() == 5);
  for (const Motif& motif : motifs)
    CHECK(motif.contrast.value_or(Motif::Contrast{.p_value = 0}).p_value > 0.05);
}

}  // namespace
}  // namespace sixma
