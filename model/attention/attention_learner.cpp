#include "model/attention/attention_learner.hpp"

#include <fmt/format.h>

#include "engine/random.hpp"
#include "model/attention/attention_predictor.hpp"
#include "model/cnn/cnn_learner.hpp"
#include "model/cnn/cnn_model.hpp"
#include "model/training/neural_learner.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

std::shared_ptr<const AttentionModel> starting_model(const NetworkOptions& options, WindowShape shape) {
  if (!options.init) return std::make_shared<AttentionModel>(chosen_design({shape}, options));
  auto start = std::dynamic_pointer_cast<const AttentionModel>(options.init);
  if (const auto* cnn = dynamic_cast<const CnnModel*>(options.init.get())) {
    const std::span branches = std::span(cnn->weights().values).first(cnn->layout().coordinator.weights);
    start = std::make_shared<AttentionModel>(cnn->design(), Weights{{branches.begin(), branches.end()}});
  }
  if (!start) {
    throw UsageError(fmt::format("--init needs a cnn or attention model, and this one is {}",
                                 options.init->architecture()));
  }
  require_same_design(start->design(), options);
  return start;
}

class AttentionLearner final : public Learner {
 public:
  AttentionLearner(const NetworkOptions& options, const Dataset& data, const Compute& compute)
      : data_(data),
        compute_(compute),
        learner_(starting_model(options, data.shape), options, data, compute) {}

  Fitted fit(Rows rows, std::uint64_t seed, const Job& job) const override {
    Fitted fitted = learner_.fit(rows, seed, job);
    const auto& model = dynamic_cast<const AttentionModel&>(*fitted.model);
    const std::vector<float> attention =
        AttentionPredictor(model, compute_).attention(some_positives(rows).span());
    const Focus focus = Focus::measure(attention, data_.shape.length);
    if (unevenness(attention, data_.shape.length) < kLeastUnevenness)
      job.progress.note(kEvenAttentionWarning);
    if (focus.collapsed()) {
      job.progress.warn(fmt::format(
          "attention {}. The model can score windows, but `motifs` will not use it; try another --seed or "
          "fewer --epochs",
          focus.describe()));
    }
    fitted.model = std::make_shared<AttentionModel>(model.design(), model.weights(), focus);
    return fitted;
  }

  bool fits_in_parallel() const override { return learner_.fits_in_parallel(); }
  int fit_width(std::size_t row_count) const override { return learner_.fit_width(row_count); }
  std::string recipe(std::size_t row_count) const override { return learner_.recipe(row_count); }

 private:
  Windows some_positives(Rows rows) const {
    constexpr std::size_t kMost = 1000;
    std::vector<std::uint32_t> chosen(rows.begin(), rows.end());
    std::erase_if(chosen, [&](std::uint32_t row) { return data_.labels[row] == 0; });
    Random(0).shuffle(chosen);
    chosen.resize(std::min(chosen.size(), kMost));
    return data_.windows.select(chosen);
  }

  const Dataset& data_;
  Compute compute_;
  NeuralLearner learner_;
};

}  // namespace

std::unique_ptr<Learner> make_attention_learner(const TrainingOptions& options, const Dataset& data,
                                                const Compute& compute) {
  return std::make_unique<AttentionLearner>(options.network, data, compute);
}

}  // namespace sixma
