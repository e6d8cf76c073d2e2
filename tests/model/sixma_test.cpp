#include "model/sixma.hpp"

#include <doctest/doctest.h>

#include "tests/support/planted.hpp"
#include "tests/support/temp_dir.hpp"

namespace sixma {
namespace {

constexpr WindowShape kShape{.length = 21};
const TrainingRun kQuick{.options = {.network = {.epochs = 6, .learning_rate = 0.01, .branches = {"dimer"}}}};

TEST_CASE("the library trains, saves and scores, with a row for each record") {
  const TempDir folder;
  save_model(train(planted_data(200, 1, kShape), kQuick), folder.path("mine.safetensors"));
  const StoredModel model = open_model(folder.path("mine.safetensors"));
  const auto rows = predict(model, {"memory",
                                    ">site\nCTCTATCATCAGGTCTATCTC\n>unknown\nCTCTATCATCANGTCTATCTC\n"
                                    ">other\nctctatcatcacttctatctc\n"});
  REQUIRE(rows.size() == 3);
  CHECK(rows[0].score > 0.5F);
  CHECK(rows[1].id == "unknown");
  CHECK(!rows[1].score);
  CHECK(rows[2].sequence == "CTCTATCATCACTTCTATCTC");
  CHECK(rows[2].score.value_or(1) < 0.5F);
  CHECK_THROWS_AS(save_model(model, folder.path("mine.gz")), UsageError);
  CHECK_THROWS_AS(save_model(model, "rice"), UsageError);
}

TEST_CASE("the library refuses numbers that cannot be trained with") {
  const Dataset data = planted_data(20, 1, kShape);
  CHECK_THROWS_AS(train(data, {.options = {.network = {.batch = 0}}}), UsageError);
  CHECK_THROWS_AS(train(data, {.holdout = 1}), UsageError);
}

TEST_CASE("the library refuses unknown words and an empty model") {
  const Dataset data = planted_data(20, 1, kShape);
  for (const ClassicalOptions& classical :
       {ClassicalOptions{.select = "all"}, ClassicalOptions{.selector = "best"},
        ClassicalOptions{.scale = "z"}, ClassicalOptions{.classifier = "SVM"}})
    CHECK_THROWS_AS(train(data, {.options = {.architecture = "ricepred", .classical = classical}}),
                    UsageError);
  CHECK_THROWS_AS(fine_tune({}, data), UsageError);
  CHECK_THROWS_AS(predict({}, {"memory", ""}), UsageError);
  CHECK_THROWS_AS(save_model({}, "/dev/null"), UsageError);
}

TEST_CASE("a model that the library fine-tunes does not forget what its ancestor saw") {
  const Dataset first = planted_data(200, 1, kShape);
  const Dataset second = planted_data(40, 2, kShape);
  const StoredModel start = train(first, kQuick);
  const Sketch sketch = fine_tune(start, second).card.sketch;
  CHECK(sketch.complete());
  CHECK(sketch.seen(first.windows) == std::vector<std::uint8_t>(first.size(), 1));
  CHECK(!train(second, {.options = {.network = {.init = start.model}}}).card.sketch.complete());
}

}  // namespace
}  // namespace sixma
