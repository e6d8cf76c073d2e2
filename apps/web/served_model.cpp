#include "apps/web/served_model.hpp"

#include <algorithm>
#include <stdexcept>

#include "apps/web/limits.hpp"
#include "engine/parallel.hpp"
#include "model/scan/threshold.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

// A failure here is the server's, whereas any other is taken as the input's.
void run_on(ScoringQueue& queue, const std::function<void()>& task) {
  queue.run([&] {
    try {
      task();
    } catch (const std::exception& error) {
      throw Refusal(500, error.what());
    }
  });
}

// A large job goes to the queue in slices, so that a small one waits for one slice and not for all.
class TurnTaker final : public Predictor {
 public:
  TurnTaker(Predictor& shared, ScoringQueue& queue) : shared_(shared), queue_(queue) {}

  std::string method() const override { return shared_.method(); }

  void score_into(WindowSpan windows, std::span<float> scores, std::span<float> /*confidences*/) override {
    const std::size_t slice = std::size_t{2048} * thread_count();
    for (std::size_t first = 0; first < windows.count; first += slice) {
      const std::size_t count = std::min(slice, windows.count - first);
      run_on(queue_,
             [&] { shared_.score_into(windows.slice(first, count), scores.subspan(first, count), {}); });
    }
  }

 private:
  Predictor& shared_;
  ScoringQueue& queue_;
};

float default_threshold(const HeldOut& held_out) {
  try {
    return threshold_for_false_positives(held_out, kDefaultFalsePositives);
  } catch (const UsageError&) {
    return kCallThreshold;
  }
}

}  // namespace

ServedModel::ServedModel(std::string name, const StoredModel& stored, const Compute& compute,
                         ScoringQueue& queue)
    : name_(std::move(name)),
      model_(stored.model),
      scan_threshold_(default_threshold(stored.card.held_out)),
      compute_(compute),
      queue_(queue) {
  queue_.run([this] { for_small_jobs_ = model_->predictor(compute_, 1); });
}

std::unique_ptr<Predictor> ServedModel::predictor(std::size_t job_windows) {
  // A scorer that was asked for by name serves every size.
  if (job_windows < for_small_jobs_->tables_pay_from() || compute_.scorer != Scorer::kAuto)
    return std::make_unique<TurnTaker>(*for_small_jobs_, queue_);
  run_on(queue_, [this] {
    if (!for_large_jobs_) for_large_jobs_ = model_->predictor(compute_, kManyWindows);
  });
  return std::make_unique<TurnTaker>(*for_large_jobs_, queue_);
}

}  // namespace sixma
