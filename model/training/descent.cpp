#include "model/training/descent.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <stdexcept>

#include "engine/bounded_array.hpp"
#include "engine/device_array.hpp"
#include "engine/phase.hpp"
#include "engine/random.hpp"
#include "kernels/dropout_mask.hpp"
#include "kernels/scalar_math.hpp"
#include "model/training/checkpoint.hpp"

namespace sixma {
namespace {

using Clock = std::chrono::steady_clock;

constexpr const char* kEntry = "descent";

enum class SeedUse : std::uint64_t { kWeights, kDropout, kOrder };

std::uint64_t seed_for(SeedUse use, std::uint64_t seed) {
  return derive_seed(seed, static_cast<std::uint64_t>(use));
}

// With Adam's bias correction folded in.
float step_rate(double peak, std::size_t step, std::size_t steps) {
  constexpr double kWarmUp = 0.05;
  const auto done = static_cast<double>(step + 1);
  const double schedule =
      std::min(done / (kWarmUp * steps), (1 + std::cos(std::numbers::pi * step / steps)) / 2);
  return static_cast<float>(peak * schedule * std::sqrt(1 - std::pow(kAdamBeta2, done)) /
                            (1 - std::pow(kAdamBeta1, done)));
}

TensorFile store(const Descent& state) {
  TensorFile file;
  file.set<float>("parameters", state.parameters);
  file.set<float>("means", state.moments.means);
  file.set<float>("variances", state.moments.variances);
  file.set_text("step", std::to_string(state.step));
  file.set<double>("loss_sum", {&state.loss_sum, 1});
  file.set<float>("epoch_losses", state.epoch_losses);
  return file;
}

// Every batch is full: the few rows left over differ from epoch to epoch.
class Run {
 public:
  Run(const DescentPlan& plan, std::vector<float> start, const Compute& compute, const Job& job)
      : plan_(plan),
        backend_(compute.backend),
        job_(job),
        epoch_steps_(plan.rows.size() / plan.recipe.batch),
        steps_(epoch_steps_ * plan.recipe.epochs),
        state_(resume(std::move(start))),
        first_step_(state_.step),
        order_(backend_, plan.rows.size()),
        all_reduce_(job.ranks.size() > 1 ? backend_.plan_all_reduce(job.ranks) : nullptr) {
    const auto keep = static_cast<std::uint32_t>(std::lround(kKeepAll * (1 - plan.recipe.dropout)));
    trainer_ = plan.model.trainer(
        compute, {state_.parameters, plan.data.windows(), plan.data.labels(), order_.data(),
                  plan.recipe.batch, keep, first_step_ > 0 ? &state_.moments : nullptr, all_reduce_.get()});
  }

  Descent finish() {
    std::vector<std::uint32_t> order(plan_.rows.begin(), plan_.rows.end());
    for (int epoch = 0; epoch < plan_.recipe.epochs; ++epoch) {
      // Each shuffle starts from the one before, so those of finished epochs are made too.
      Random(derive_seed(seed_for(SeedUse::kOrder, plan_.seed), epoch)).shuffle(order);
      if (state_.step / epoch_steps_ > static_cast<std::size_t>(epoch)) continue;
      const Phase phase(backend_, "epoch");
      order_.upload(order);
      while (std::ssize(state_.epoch_losses) == epoch) advance();
    }
    read_parameters();
    return std::move(state_);
  }

 private:
  Descent resume(std::vector<float> start) const {
    const auto file = job_.checkpoint != nullptr ? job_.checkpoint->find(job_.prefix + kEntry) : std::nullopt;
    if (!file) return {std::move(start)};
    const std::size_t step = file->integer("step", 1, static_cast<long long>(steps_));
    job_.progress.note(fmt::format("resuming after step {} of {}", step, steps_));
    const auto values = [&](const char* name) { return file->get<float>(name, {start.size()}); };
    return {values("parameters"),
            {values("means"), values("variances")},
            step,
            file->get<double>("loss_sum", {1}).front(),
            file->get<float>("epoch_losses", {step / epoch_steps_})};
  }

  // Several steps at a time, since reading the loss makes a GPU wait.
  void advance() {
    const Recipe& recipe = plan_.recipe;
    const std::size_t samples = backend_.traits().is_gpu ? 1 << 18 : 1 << 12;
    const std::size_t epoch = state_.step / epoch_steps_;
    const std::size_t begin = state_.step % epoch_steps_;
    const std::size_t end = std::min(begin + std::max<std::size_t>(1, samples / recipe.batch), epoch_steps_);
    const std::uint64_t dropout_seed = seed_for(SeedUse::kDropout, plan_.seed);
    for (std::size_t i = begin; i < end; ++i, ++state_.step) {
      trainer_->step({static_cast<std::uint32_t>(i * recipe.batch), dropout_key(dropout_seed, state_.step),
                      step_rate(recipe.learning_rate, state_.step, steps_)});
    }
    state_.loss_sum += trainer_->take_loss();
    const double mean_loss = state_.loss_sum / static_cast<double>(end * recipe.batch);
    if (!std::isfinite(mean_loss)) throw_diverged();
    if (end == epoch_steps_) {
      state_.epoch_losses.push_back(static_cast<float>(mean_loss));
      state_.loss_sum = 0;
    }
    keep_if_due();
    job_.progress.advance(static_cast<double>(end - begin) / (steps_ - first_step_),
                          fmt::format("epoch {}/{}, loss {:.4f}", epoch + 1, recipe.epochs, mean_loss));
  }

  void keep_if_due() {
    if (job_.checkpoint == nullptr || !job_.ranks.leads()) return;
    if (state_.step < steps_ && Clock::now() - kept_ < job_.checkpoint->period()) return;
    const Phase phase(backend_, "checkpoint");
    read_parameters();
    state_.moments = trainer_->moments();
    job_.checkpoint->keep(job_.prefix + kEntry, store(state_).serialize());
    kept_ = Clock::now();
  }

  void read_parameters() {
    state_.parameters = trainer_->parameters();
    if (!all_within(state_.parameters, kLargestWeight)) throw_diverged();
  }

  [[noreturn]] void throw_diverged() const {
    throw std::runtime_error(
        fmt::format("training diverged; try a --learning-rate below {}", plan_.recipe.learning_rate));
  }

  const DescentPlan& plan_;
  Backend& backend_;
  const Job& job_;
  std::size_t epoch_steps_;
  std::size_t steps_;
  Descent state_;
  std::size_t first_step_;
  DeviceArray<std::uint32_t> order_;
  std::unique_ptr<AllReduce> all_reduce_;
  std::unique_ptr<Trainer> trainer_;
  Clock::time_point kept_ = Clock::now();
};

}  // namespace

std::uint64_t weights_seed(std::uint64_t seed) { return seed_for(SeedUse::kWeights, seed); }

Descent descend(const DescentPlan& plan, std::vector<float> start, const Compute& compute, const Job& job) {
  const Phase phase(compute.backend, "fit");
  return Run(plan, std::move(start), compute, job).finish();
}

}  // namespace sixma
