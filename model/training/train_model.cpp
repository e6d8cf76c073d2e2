#include "model/training/train_model.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/random.hpp"

namespace sixma {
namespace {

constexpr double kDefaultShare = 0.1;
constexpr std::size_t kFewestNegatives = 1000;

void require_both_calls(Predictor& predictor, const Dataset& data, std::vector<std::uint32_t> rows,
                        bool has_epochs) {
  constexpr std::size_t kEachClass = 1000;
  Random(0).shuffle(rows);
  std::size_t taken[2] = {};
  std::erase_if(rows, [&](std::uint32_t row) { return ++taken[data.labels[row]] > kEachClass; });
  const auto calls = std::ranges::count_if(predictor.score(data.windows.select(rows).span()),
                                           [](float score) { return score > kCallThreshold; });
  if (calls == 0 || calls == std::ssize(rows)) {
    throw std::runtime_error(
        fmt::format("the trained model calls every window {}, so it was not saved; check the labels, {}",
                    calls == 0 ? "negative" : "positive",
                    has_epochs ? "or try more --epochs or another --learning-rate"
                               : "and any options given for this --arch"));
  }
}

HeldOut score_unseen(Predictor& predictor, const Dataset& data, Rows test, const Sketch& inherited,
                     Progress& progress) {
  const std::vector<std::uint8_t> seen = inherited.seen(data.windows.select(test));
  std::vector<std::uint32_t> unseen;
  for (std::size_t i = 0; i < test.size(); ++i) {
    if (seen[i] == 0) unseen.push_back(test[i]);
  }
  if (unseen.size() < test.size()) {
    progress.warn(fmt::format(
        "{} of the {} held-out windows are not reported on, as the model of --init was trained on them",
        test.size() - unseen.size(), test.size()));
  }
  if (!unseen.empty() && !inherited.complete()) {
    progress.warn(
        "the model of --init has no record of all its training windows; if it saw the held-out ones, their "
        "metrics and scan's threshold flatter the new model");
  }
  return {predictor.score(data.windows.select(unseen).span()), select_rows(data.labels, unseen), unseen};
}

}  // namespace

Split choose_held_out(const Dataset& data, std::optional<double> share, std::uint64_t seed) {
  const bool enough =
      kDefaultShare * static_cast<double>(std::ranges::count(data.labels, 0)) >= kFewestNegatives;
  return hold_out(data, share.value_or(enough ? kDefaultShare : 0), seed);
}

Trained train_model(const Learner& learner, const Dataset& data, const Split& split, const Sketch& inherited,
                    std::uint64_t seed, const Compute& compute) {
  Fitted fitted = learner.fit(split.train, seed, Job(compute));
  const std::vector<std::uint32_t>& learned = fitted.rows.empty() ? split.train : fitted.rows;
  const auto predictor = fitted.model->predictor(compute, split.test.size());
  require_both_calls(*predictor, data, learned, !fitted.epoch_losses.empty());

  const auto positives = std::ranges::count(select_rows(data.labels, learned), 1);
  Card card{{{"trained on",
              fmt::format("{} positive and {} negative windows", positives, learned.size() - positives)},
             {"data checksum", fmt::format("{:016x}", checksum(data))}},
            score_unseen(*predictor, data, split.test, inherited, compute.progress),
            Sketch(data.windows.select(learned))};
  card.sketch.merge(inherited);
  return {{std::move(fitted.model), std::move(card)}, std::move(fitted.epoch_losses)};
}

}  // namespace sixma
