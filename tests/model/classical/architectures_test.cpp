#include "model/architectures.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "engine/bounded_array.hpp"
#include "engine/devices.hpp"
#include "engine/parallel.hpp"
#include "engine/random.hpp"
#include "model/dataset/splits.hpp"
#include "model/usage_error.hpp"
#include "tests/support/public_data.hpp"

namespace sixma {
namespace {

TrainingOptions options_of(const char* architecture, ClassicalOptions classical = {}) {
  return {.architecture = architecture, .classical = std::move(classical)};
}

const std::vector<TrainingOptions> kRecipes{
    options_of("markov"), options_of("i6ma-pred"), options_of("ricepred"),
    options_of("ricepred", {.select = "both", .selector = "f-test", .classifier = "vote"})};

// Every `period`th window is a site, and has a motif around its centre.
Dataset planted(std::size_t count, std::uint64_t seed, WindowShape shape = {}, std::size_t period = 2) {
  Random random(seed);
  Dataset data{.shape = shape};
  for (std::size_t i = 0; i < count; ++i) {
    std::string bases = random_letters(random, shape.length, kBaseLetters);
    bases[shape.flank()] = shape.centre;
    if (i % period == 0) bases.replace(shape.flank() - 3, 3, "GCG").replace(shape.flank() + 1, 2, "GG");
    data.windows.try_append(bases);
    data.labels.push_back(i % period == 0 ? 1 : 0);
  }
  return data;
}

Progress silent;

ModelPointer fit(const TrainingOptions& options, const Dataset& data, Rows rows) {
  return make_learner(options, data, {cpu_backend(), silent})->fit(rows, 1, silent).model;
}

ModelPointer fit(const TrainingOptions& options, const Dataset& data) {
  return fit(options, data, all_rows(data.size()));
}

std::vector<float> scores(const Model& model, WindowSpan windows) {
  return model.predictor({cpu_backend(), silent}, windows.count)->score(windows);
}

double accuracy(const Model& model, const Dataset& data, Rows rows) {
  const std::vector<float> all = scores(model, data.windows.span());
  const auto right = [&](std::uint32_t row) {
    return (all[row] > kCallThreshold) == (data.labels[row] == 1);
  };
  return static_cast<double>(std::ranges::count_if(rows, right)) / rows.size();
}

double accuracy(const Model& model, const Dataset& data) {
  return accuracy(model, data, all_rows(data.size()));
}

}  // namespace

TEST_CASE("classical models learn a motif at any window length and centre, and survive their file") {
  for (const WindowShape shape : {WindowShape{11, 'C'}, WindowShape{71, 'A'}}) {
    const Dataset train = planted(400, 1, shape);
    const Dataset test = planted(200, 2, shape);
    for (const TrainingOptions& options : kRecipes) {
      INFO(options.architecture, " ", shape.length);
      const ModelPointer model = fit(options, train);
      CHECK(accuracy(*model, test) > 0.9);
      const ModelPointer loaded = load_model(TensorFile::parse(store_model(*model).serialize()));
      CHECK(loaded->architecture() == options.architecture);
      CHECK(loaded->describe() == model->describe());
      CHECK(scores(*loaded, test.windows.span()) == scores(*model, test.windows.span()));
    }
  }
}

TEST_CASE("the default gamma suits many more columns than the paper's") {
  const ClassicalOptions wide{.descriptors = {"BINARY", "NCP", "dimer", "dpp", "KMER"}, .select = "none"};
  CHECK(accuracy(*fit(options_of("ricepred", wide), planted(200, 12, {}, 3)), planted(200, 13)) > 0.8);
}

TEST_CASE("the grid search does not spread copies of a window over its folds") {
  const std::vector<std::uint32_t> two_windows{0, 0, 0, 0, 0, 1, 1, 1, 1, 1};
  CHECK_THROWS_WITH(fit(options_of("i6ma-pred", {.grid = true}), planted(2, 14), two_windows),
                    doctest::Contains("share no 20-mer"));
}

TEST_CASE("shuffled labels give classical models chance accuracy") {
  Dataset data = planted(1200, 3);
  Random(4).shuffle(data.labels);
  const std::vector<std::uint32_t> rows = all_rows(data.size());
  for (const TrainingOptions& options : kRecipes) {
    INFO(options.architecture);
    const ModelPointer model = fit(options, data, Rows(rows).first(200));
    CHECK(accuracy(*model, data, Rows(rows).first(200)) > 0.7);
    CHECK(std::abs(accuracy(*model, data, Rows(rows).subspan(200)) - 0.5) < 0.05);
  }
}

TEST_CASE("a classical model depends on its training rows alone, and not on threads") {
  const Dataset small = planted(100, 5);
  const Dataset large = planted(300, 5);
  for (const TrainingOptions& options : kRecipes) {
    set_thread_count(1);
    const std::string expected = store_model(*fit(options, small)).serialize();
    set_thread_count(3);
    CHECK((store_model(*fit(options, large, all_rows(100))).serialize() == expected));
    std::vector<std::string> folds(3);
    parallel_for(folds.size(),
                 [&](std::size_t i, int) { folds[i] = store_model(*fit(options, small)).serialize(); });
    CHECK(std::ranges::count(folds, expected) == 3);
  }
  set_thread_count(0);
}

TEST_CASE("a classical score does not depend on the window's batch") {
  const Dataset data = planted(450, 6);
  for (const TrainingOptions& options : kRecipes) {
    const ModelPointer model = fit(options, data, all_rows(203));
    const std::vector<float> whole = scores(*model, data.windows.span());
    for (const std::size_t first : {1, 7, 191, 449}) {
      const std::vector<float> rest = scores(*model, data.windows.span().slice(first, data.size() - first));
      CHECK(std::ranges::equal(rest, std::span(whole).subspan(first)));
    }
  }
}

TEST_CASE("classical models do not side with the larger class") {
  // Composition alone sees the motif only faintly, so an uncorrected model would call next to nothing.
  const Dataset train = planted(1000, 7, {}, 10);
  const Dataset test = planted(400, 8);
  for (const char* classifier : {"svm", "xgboost", "gbdt"}) {
    const ClassicalOptions faint{.descriptors = {"NAC"}, .select = "none", .classifier = classifier};
    const std::vector<float> all = scores(*fit(options_of("ricepred", faint), train), test.windows.span());
    const auto called = std::ranges::count_if(all, [](float score) { return score > kCallThreshold; });
    CHECK(called > 100);
    CHECK(called < 300);
  }
}

TEST_CASE("the Markov score is the share of the positive chain's likelihood") {
  Dataset data{.shape = {.length = 11}, .labels = {1, 1, 1, 0, 0}};
  for (const char* bases : {"TTAAAAAAATT", "TTAAAAAACTT", "TTCAAAAAATT", "GGAAAAAAAGG", "GGAAAAAACGG"})
    data.windows.try_append(bases);
  // The first base and the last step: 2/3 * 2/3 against 1 * 1/2. In the third window, the negatives never
  // show the first base or the first step, which get 0.5 / 4 and 1/4: 1/3 * 2/3 against 1/32 * 1/2.
  const std::vector<float> all = scores(*fit(options_of("markov"), data), data.windows.span());
  CHECK(all[0] == doctest::Approx(8.0 / 17));
  CHECK(all[2] == doctest::Approx(128.0 / 137));

  data.labels = {1, 0, 1, 0, 1};
  const std::vector<std::uint32_t> same_once_cropped{0, 3};
  CHECK(scores(*fit(options_of("markov"), data, same_once_cropped), data.windows.span())[1] > kCallThreshold);
}

TEST_CASE("classical models trained on Chen reach the published accuracy on Lv" * needs_public_data()) {
  const auto rice = [](const std::string& name) {
    return read_dataset({{public_data("rice/" + name + ".positive.fa.gz")},
                         {public_data("rice/" + name + ".negative.fa.gz")}},
                        {});
  };
  const Dataset chen = rice("chen");
  const Dataset lv = rice("lv");
  CHECK(std::lround(1e4 * accuracy(*fit(options_of("markov"), chen), lv)) == 8306);
  CHECK(accuracy(*fit(options_of("ricepred"), chen), lv) > 0.845);
}

TEST_CASE("options that do not apply to a classical model are refused") {
  const Dataset data = planted(10, 9);
  const std::pair<TrainingOptions, const char*> cases[] = {
      {options_of("cnn", {.crop = 1}), "--crop does not apply to --arch cnn"},
      {options_of("markov", {.grid = true}), "--grid does not apply to --arch markov"},
      {options_of("i6ma-pred", {.classifier = "gbdt"}), "--classifier does not apply"},
      {options_of("ricepred", {.classifier = "gbdt", .cost = 2}),
       "--cost does not apply to --classifier gbdt"},
      {options_of("ricepred", {.gamma = "1", .grid = true}), "--gamma does not apply to --grid"},
      {options_of("ricepred", {.select = "none", .selector = "f-test"}), "contradicts"},
      {options_of("ricepred", {.descriptors = {"NCP", "NCP"}}), "twice"},
      {options_of("ricepred", {.gamma = "nan"}), "--gamma must be"},
      {options_of("ricepred", {.cost = 0}), "--cost must be"},
      {options_of("markov", {.crop = 18}), "0 to 17"},
      {{.architecture = "markov", .network = {.epochs = 3}}, "markov"},
  };
  for (const auto& [options, message] : cases)
    CHECK_THROWS_WITH_AS(fit(options, data), doctest::Contains(message), UsageError);
}

TEST_CASE("an SVM refuses a set that is too large, and names the way out") {
  const Dataset data = planted(2, 10);
  CHECK_THROWS_WITH(fit(options_of("ricepred"), data, std::vector<std::uint32_t>(70'001)),
                    doctest::Contains("--classifier xgboost"));
  CHECK_THROWS_WITH(fit(options_of("ricepred", {.grid = true}), data, std::vector<std::uint32_t>(5'001)),
                    doctest::Contains("--cost and --gamma"));
  for (const TrainingOptions& options : kRecipes)
    CHECK_THROWS_WITH(fit(options, data, all_rows(1)), doctest::Contains("both positive and negative"));
}

TEST_CASE("a damaged classical model is refused, or still scores within bounds") {
  const Dataset data = planted(30, 11, {.length = 11});
  const TensorFile sound = store_model(*fit(kRecipes.back(), data));
  const std::pair<const char*, const char*> texts[] = {
      {"classifier", "forest"},       {"features.crop", "3"},
      {"features.descriptors", ""},   {"features.descriptors", "NAC NAC"},
      {"features.descriptors", "XY"}, {"window_length", "13"}};
  for (const auto& [key, value] : texts) {
    TensorFile file = sound;
    file.set_text(key, value);
    CHECK_THROWS_AS(load_model(file), std::runtime_error);
  }
  for (const char* name : {"features.columns", "xgboost.columns", "gbdt.columns"}) {
    TensorFile file = sound;
    std::vector<std::uint32_t> columns = file.get<std::uint32_t>(name);
    columns.back() = 100'000;
    file.set<std::uint32_t>(name, columns);
    CHECK_THROWS_AS(load_model(file), std::runtime_error);
  }
  for (const char* name : {"features.factors", "features.offsets", "svm.weights", "xgboost.leaves"}) {
    TensorFile file = sound;
    file.set<float>(name, std::vector<float>(file.shape(name)[0], kLargestFeature));
    for (const float score : scores(*load_model(file), data.windows.span()))
      CHECK((score >= 0 && score <= 1));
    file.set<float>(name, std::vector<float>(file.shape(name)[0] - 1));
    CHECK_THROWS_AS(load_model(file), std::runtime_error);
  }
}

}  // namespace sixma
