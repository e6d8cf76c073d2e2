#include "model/ensemble/ensemble.hpp"

#include <doctest/doctest.h>

#include <algorithm>

#include "model/architectures.hpp"
#include "model/ensemble/combine.hpp"
#include "model/ensemble/ensemble_learners.hpp"
#include "model/evaluation/evaluation.hpp"
#include "model/training/train_model.hpp"
#include "tests/support/genome_windows.hpp"
#include "tests/support/memorizer.hpp"

namespace sixma {
namespace {

ModelPointer constant(float score, std::string confidence = "doubt", WindowShape shape = {}) {
  return std::make_shared<Memory>(shape, score, std::move(confidence));
}

std::span<const Member> members_of(const ModelPointer& model) {
  return dynamic_cast<const Ensemble&>(*model).members();
}

// An A or T before the centre makes a site.
Dataset easy_data() {
  Dataset data = cut_from_genome(100000, 200, 11, 1);
  for (std::size_t row = 0; row < data.size(); ++row) data.labels[row] = data.windows[row].base(4) < 2;
  return data;
}

// Scores 1 if it was told of a job large enough for tables, and otherwise 0.
struct TableUser final : Model {
  struct Path final : Predictor {
    explicit Path(bool large) : tables(large) {}
    std::string method() const override { return "test"; }
    bool uses_tables() const override { return tables; }
    void score_into(WindowSpan /*windows*/, std::span<float> scores,
                    std::span<float> /*confidences*/) override {
      std::ranges::fill(scores, tables ? 1.0F : 0.0F);
    }
    bool tables;
  };

  std::string architecture() const override { return "table user"; }
  WindowShape shape() const override { return {}; }
  Facts describe() const override { return {}; }
  TensorFile store() const override { return {}; }
  std::unique_ptr<Predictor> predictor(const Compute& /*compute*/, std::size_t job_windows) const override {
    return std::make_unique<Path>(job_windows == kManyWindows);
  }
};

const TrainingOptions kQuick{.network = {.epochs = 4, .branches = {"monomer"}}};

}  // namespace

TEST_CASE("an ensemble gives the weighted mean of scores, and of each confidence where there is one") {
  const ModelPointer inner =
      std::make_shared<Ensemble>(std::vector<Member>{{constant(0.2F)}, {constant(0.4F)}});
  const Ensemble outer(std::vector<Member>{{inner, 3}, {constant(0.9F, "other"), 1}});
  CHECK(outer.members().size() == 3);
  const Scored scored = score_windows(outer, quiet_cpu(), cut_from_genome(99, 2, 41, 1).windows);
  CHECK(scored.scores[1] == doctest::Approx(0.45));
  CHECK(scored.confidence_names == std::vector<std::string>{"doubt", "other"});
  CHECK(scored.confidences[2] == doctest::Approx(0.7));
  CHECK(scored.confidences[3] == doctest::Approx(0.1));

  CHECK_THROWS(Ensemble(std::vector<Member>{{inner}, {constant(0, "", {.length = 21})}}));
  CHECK_THROWS(Ensemble(std::vector<Member>{{inner, 2}, {inner, -1}}));
  CHECK_THROWS(Ensemble(std::vector<Member>{{inner, 0}}));
}

TEST_CASE("on the CPU, only the first three members that want tables get them") {
  std::vector<Member> members(8, {std::make_shared<TableUser>()});
  members[0] = {constant(0)};
  const Dataset data = cut_from_genome(99, 2, 41, 1);
  const auto predictor = Ensemble(members).predictor(quiet_cpu(), kManyWindows);
  CHECK(predictor->score(data.windows.span())[0] == 3.0F / 8);
}

TEST_CASE("fitted weights favour the member that is right") {
  std::vector<std::uint8_t> labels;
  std::vector<std::vector<float>> scores(2);
  for (int i = 0; i < 400; ++i) {
    labels.push_back(i % 2);
    scores[0].push_back(0.5F);
    scores[1].push_back(i % 2 == 1 ? 0.9F : 0.1F);
  }
  CHECK(fit_weights(scores, labels)[1] > 0.95);
  CHECK(fit_weights(scores, {}) == std::vector{0.5, 0.5});
}

TEST_CASE("the weights of branches are fitted on rows that the members did not train on") {
  const Dataset data = cut_from_genome(1000000, 400, 41, 1);
  const auto learner =
      make_ensemble_learner({.weigh_branches = true}, data, quiet_cpu(),
                            [&](const TrainingOptions&) { return std::make_unique<Memorizer>(data); });
  Progress silent;
  const Fitted fitted = learner->fit(all_rows(200), 1, silent);
  CHECK(members_of(fitted.model).size() == 4);
  CHECK(fitted.epoch_losses[0] + fitted.epoch_losses[1] == doctest::Approx(180).epsilon(0.01));
}

TEST_CASE("an ensemble of seeds is stored whole, fine-tuned member by member, and checked when loaded") {
  const Dataset data = easy_data();
  const Compute compute = quiet_cpu();
  TrainingOptions options = kQuick;
  options.seeds = 2;
  const ModelPointer model =
      make_learner(options, data, compute)->fit(all_rows(100), 1, compute.progress).model;
  const auto scores = [&](const ModelPointer& of) {
    return score_windows(*of, compute, data.windows).scores;
  };
  CHECK(scores(members_of(model)[0].model) != scores(members_of(model)[1].model));
  CHECK(scores(parse_model(serialize({model})).model) == scores(model));

  const ModelPointer tuned = make_learner({.network = {.init = model, .epochs = 1}}, data, compute)
                                 ->fit(all_rows(100), 1, compute.progress)
                                 .model;
  CHECK(members_of(tuned).size() == 2);
  CHECK(scores(tuned) != scores(model));

  for (const auto& weights : {std::vector<double>{}, {1, -1}, {1, 1, 1}, std::vector<double>(1000, 1)}) {
    TensorFile lying = store_model(*model);
    lying.set<double>("weights", weights);
    CHECK_THROWS(load_model(lying));
  }
}

TEST_CASE("a combined model has seen what any member saw, and keeps only held-out windows common to all") {
  const Dataset data = easy_data();
  const Compute compute = quiet_cpu();
  const auto learner = make_learner(kQuick, data, compute);
  const auto train = [&](std::uint64_t split_seed, std::uint64_t seed) {
    return train_model(*learner, data, hold_out(data, 0.2, split_seed), {}, seed, compute).stored;
  };
  const std::vector models{train(1, 1), train(1, 2), train(2, 1)};
  const std::vector weights{1.0, 3.0};

  const StoredModel alike = combine(std::span(models).first(2), weights);
  const std::vector<float> direct =
      score_windows(*alike.model, compute, data.windows.select(hold_out(data, 0.2, 1).test)).scores;
  REQUIRE(alike.card.held_out.scores.size() == direct.size());
  CHECK(alike.card.held_out.scores.back() == doctest::Approx(direct.back()));

  const StoredModel unlike = combine(std::span(models).last(2), weights);
  std::vector<std::uint32_t> common;
  std::ranges::set_intersection(hold_out(data, 0.2, 1).test, hold_out(data, 0.2, 2).test,
                                std::back_inserter(common));
  REQUIRE(!common.empty());
  CHECK(parse_model(serialize(unlike)).card.held_out.rows == common);
  CHECK(unlike.card.held_out.scores.back() ==
        doctest::Approx(score_windows(*unlike.model, compute, data.windows.select(common)).scores.back()));
  std::vector of_other_data{models[0], models[1]};
  of_other_data[1].card.provenance = {{"data checksum", "0"}};
  CHECK(combine(of_other_data, weights).card.held_out.scores.empty());
  CHECK(std::ranges::count(unlike.card.sketch.seen(data.windows), 1) >
        std::ranges::count(alike.card.sketch.seen(data.windows), 1));
}

}  // namespace sixma
