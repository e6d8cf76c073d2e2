#include "model/ensemble/ensemble_learners.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "engine/random.hpp"
#include "model/architectures.hpp"
#include "model/cnn/cnn_design.hpp"
#include "model/dataset/splits.hpp"
#include "model/ensemble/ensemble.hpp"
#include "model/evaluation/evaluation.hpp"
#include "model/training/fits.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

constexpr double kWeighingShare = 0.1;
constexpr int kWeighingSteps = 200;
constexpr double kLeastLikelihood = 1e-7;
// Members drawn from one seed must not repeat the draws that a learner makes from it.
constexpr std::uint64_t kFirstMemberUse = std::uint64_t{1} << 48;

struct Plan {
  std::vector<std::shared_ptr<const Learner>> learners{};
  std::vector<double> weights{};  // Empty if they are to be fitted.
  std::string first_only{};       // What the first learner's recipe says that the ensemble's must not.
  std::string options{};          // What the ensemble adds to that recipe.
};

std::vector<float> mean_losses(std::span<const Fitted> fits) {
  std::vector<float> losses(fits.front().epoch_losses.size());
  for (const Fitted& fit : fits) {
    losses.resize(std::min(losses.size(), fit.epoch_losses.size()));
    for (std::size_t epoch = 0; epoch < losses.size(); ++epoch)
      losses[epoch] += fit.epoch_losses[epoch] / fits.size();
  }
  return losses;
}

class EnsembleLearner final : public Learner {
 public:
  EnsembleLearner(Plan plan, const Dataset& data, const Compute& compute)
      : plan_(std::move(plan)), data_(data), compute_(compute) {}

  Fitted fit(Rows rows, std::uint64_t seed, const Job& job) const override {
    const Split split = set_aside(rows, derive_seed(seed, kFirstMemberUse - 1));
    const Windows weighing = data_.windows.select(split.test);
    std::vector<Fitted> fits(plan_.learners.size());
    std::vector<std::vector<float>> scores(fits.size());
    const auto run = [&](std::size_t i, const Job& part) {
      fits[i] = plan_.learners[i]->fit(split.train, derive_seed(seed, kFirstMemberUse + i), part);
      if (!weighing.empty()) scores[i] = score_windows(*fits[i].model, compute_, weighing).scores;
    };
    const auto store = [&](std::size_t i) {
      TensorFile file;
      file.nest("model.", store_model(*fits[i].model));
      file.set<float>("epoch_losses", fits[i].epoch_losses);
      file.set<float>("scores", scores[i]);
      return file;
    };
    const auto load = [&](std::size_t i, const TensorFile& file) {
      fits[i] = {load_model(file.section("model.")), file.get<float>("epoch_losses")};
      scores[i] = file.get<float>("scores", {weighing.size()});
      if (fits[i].model->shape() != data_.shape)
        throw std::runtime_error("a saved member is for another window");
    };
    run_fits({"member", fits.size(), fits_in_parallel(), member_width(rows.size()), {}, run, store, load},
             job);

    const std::vector<double> weights =
        plan_.weights.empty() ? fit_weights(scores, select_rows(data_.labels, split.test)) : plan_.weights;
    std::vector<Member> members(fits.size());
    for (std::size_t i = 0; i < fits.size(); ++i) members[i] = {fits[i].model, weights[i]};
    return {std::make_shared<Ensemble>(members), mean_losses(fits)};
  }

  bool fits_in_parallel() const override {
    return std::ranges::all_of(plan_.learners,
                               [](const auto& learner) { return learner->fits_in_parallel(); });
  }

  int fit_width(std::size_t row_count) const override {
    return static_cast<int>(plan_.learners.size()) * member_width(row_count);
  }

  std::string recipe(std::size_t row_count) const override {
    std::string text = plan_.learners.front()->recipe(row_count * (1 - weighing_share()));
    if (const std::size_t place = text.find(plan_.first_only); place != std::string::npos)
      text.erase(place, plan_.first_only.size());
    return text + plan_.options;
  }

 private:
  int member_width(std::size_t row_count) const { return plan_.learners.front()->fit_width(row_count); }
  double weighing_share() const { return plan_.weights.empty() ? kWeighingShare : 0; }

  // Weights fitted to the members' own training rows would favour the member that memorizes best.
  Split set_aside(Rows rows, std::uint64_t seed) const {
    const std::vector<std::uint32_t> given(rows.begin(), rows.end());
    if (weighing_share() == 0) return {.train = given};
    const Split split = hold_out(select_rows(data_, rows), kWeighingShare, seed);
    return {select_rows(given, split.train), select_rows(given, split.test)};
  }

  Plan plan_;
  const Dataset& data_;
  Compute compute_;
};

Plan plan_branches(TrainingOptions options, const MakeMember& make_member) {
  if (options.architecture != "cnn" || options.network.init)
    throw UsageError("--ensemble branches trains new cnn networks; leave out --arch and --init");
  const std::vector<std::string> names = options.network.branches;
  Plan plan{.options = names.empty() ? "" : fmt::format(" --branches {}", fmt::join(names, ","))};
  plan.options += " --ensemble branches";
  for (const BranchKind branch : names.empty() ? CnnDesign().branches : parse_branches(names)) {
    options.network.branches = {name_of(branch)};
    if (plan.learners.empty()) plan.first_only = " --branches " + name_of(branch);
    plan.learners.push_back(make_member(options));
  }
  return plan;
}

Plan plan_seeds(TrainingOptions options, std::span<const Member> starts, const MakeMember& make_member) {
  if (starts.size() * options.seeds > kMostMembers)
    throw UsageError(fmt::format("an ensemble has at most {} members; lower --ensemble", kMostMembers));
  Plan plan{.options = options.seeds > 1 ? fmt::format(" --ensemble {}", options.seeds) : ""};
  for (const Member& start : starts) {
    options.network.init = start.model;
    plan.learners.insert(plan.learners.end(), options.seeds, make_member(options));
    plan.weights.insert(plan.weights.end(), options.seeds, start.weight);
  }
  return plan;
}

}  // namespace

std::unique_ptr<Learner> make_ensemble_learner(const TrainingOptions& options, const Dataset& data,
                                               const Compute& compute, const MakeMember& make_member) {
  if (options.weigh_branches)
    return std::make_unique<EnsembleLearner>(plan_branches(options, make_member), data, compute);
  const auto* init = dynamic_cast<const Ensemble*>(options.network.init.get());
  if (init == nullptr && options.seeds == 1) return make_member(options);
  const std::array single{Member{options.network.init}};
  return std::make_unique<EnsembleLearner>(plan_seeds(options, init ? init->members() : single, make_member),
                                           data, compute);
}

// Expectation-maximisation. Each member starts with one window's credit, so no weight reaches 0.
std::vector<double> fit_weights(std::span<const std::vector<float>> scores,
                                std::span<const std::uint8_t> labels) {
  const std::size_t members = scores.size();
  const double positives = std::ranges::count(labels, 1);
  const std::array class_sizes{labels.size() - positives, positives};
  std::vector<double> weights(members, 1.0 / members);
  std::vector<double> claims(members);
  for (int step = 0; step < kWeighingSteps; ++step) {
    std::vector<double> credit(members, 1);
    for (std::size_t i = 0; i < labels.size(); ++i) {
      for (std::size_t m = 0; m < members; ++m)
        claims[m] =
            weights[m] * std::max<double>(kLeastLikelihood, labels[i] ? scores[m][i] : 1 - scores[m][i]);
      const double scale =
          labels.size() / (2 * class_sizes[labels[i]] * std::accumulate(claims.begin(), claims.end(), 0.0));
      for (std::size_t m = 0; m < members; ++m) credit[m] += scale * claims[m];
    }
    const double total = std::accumulate(credit.begin(), credit.end(), 0.0);
    for (std::size_t m = 0; m < members; ++m) weights[m] = credit[m] / total;
  }
  return weights;
}

}  // namespace sixma
