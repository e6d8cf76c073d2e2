#include "model/cnn/cnn_predictor.hpp"

#include <algorithm>

#include "model/cnn/fused_check.hpp"
#include "model/cnn/layer_branches.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

class CnnPredictor final : public Predictor {
 public:
  CnnPredictor(const CnnModel& model, Backend& backend, ElementType type,
               std::shared_ptr<FusedBranches> fused)
      : backend_(backend),
        type_(type),
        layout_(model.layout()),
        names_(model.design().branch_names()),
        coordinator_(model.coordinator()),
        parameters_(backend, model.weights().values),
        fused_(std::move(fused)),
        chunk_(16 * backend.traits().scoring_batch) {}

  std::string method() const override { return fused_ ? "fused" : "layers"; }
  std::vector<std::string> confidence_names() const override { return names_; }

  void score_into(WindowSpan windows, std::span<float> scores, std::span<float> confidences) override {
    workers_.resize(std::max<std::size_t>(workers_.size(), backend_.workers()));
    backend_.for_each((windows.count + chunk_ - 1) / chunk_, [&](std::size_t chunk, int number) {
      Worker& mine = worker(number);
      const std::size_t first = chunk * chunk_;
      const WindowSpan part = windows.slice(first, std::min<std::size_t>(chunk_, windows.count - first));
      const int count = static_cast<int>(part.count);
      mine.windows.upload({part.words, part.word_count()});
      const Matrix logits = mine.logits.top(coordinator_.branches).column_range(0, count);
      for (int b = 0; b < logits.rows; ++b) {
        mine.branches->logits(b, {mine.windows.data(), part.count, part.length},
                              {&logits.at(b, 0), count, 1, 1});
      }
      backend_.coordinate(coordinator_, logits, mine.scores.data());
      mine.scores.download(scores.subspan(first, count));
      if (!confidences.empty()) download_transposed(logits, confidences.subspan(first * logits.rows));
    });
  }

 private:
  struct Worker {
    DeviceArray<BasePlanes> windows;
    DeviceMatrix logits;
    DeviceArray<float> scores;
    std::shared_ptr<FusedBranches> branches;
  };

  Worker& worker(int number) {
    if (!workers_[number]) {
      workers_[number] = std::make_unique<Worker>(Worker{
          {backend_, static_cast<std::size_t>(chunk_) * words_for(layout_.window_length)},
          {backend_, coordinator_.branches, chunk_},
          {backend_, static_cast<std::size_t>(chunk_)},
          fused_ ? fused_ : std::make_shared<LayerBranches>(backend_, type_, layout_, parameters_.data())});
    }
    return *workers_[number];
  }

  void download_transposed(Matrix matrix, std::span<float> host) {
    std::vector<float> row(matrix.columns);
    for (int r = 0; r < matrix.rows; ++r) {
      backend_.download(row.data(), &matrix.at(r, 0), row.size() * sizeof(float));
      for (std::size_t c = 0; c < row.size(); ++c) host[c * matrix.rows + r] = row[c];
    }
  }

  Backend& backend_;
  ElementType type_;
  CnnLayout layout_;
  std::vector<std::string> names_;
  Coordinator coordinator_;
  DeviceArray<float> parameters_;
  std::shared_ptr<FusedBranches> fused_;
  int chunk_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace

std::unique_ptr<Predictor> make_fused_predictor(const CnnModel& model, Backend& backend,
                                                std::unique_ptr<FusedBranches> fused) {
  return std::make_unique<CnnPredictor>(model, backend, ElementType::kFloat32, std::move(fused));
}

std::unique_ptr<Predictor> make_cnn_predictor(const CnnModel& model, const Compute& compute,
                                              std::size_t /*job_windows*/) {
  std::unique_ptr<FusedBranches> fused;
  if (compute.precision == Precision::kMixed && compute.scorer != Scorer::kLayers) {
    fused = compute.backend.fused_branches(model.layout(), model.weights().values);
  }
  if (!fused && compute.scorer == Scorer::kFused) {
    throw UsageError("--scorer fused needs a Hopper GPU, mixed precision and the published network's shape");
  }
  if (fused && !fused_scoring_is_sound(model.design(), compute)) fused.reset();
  return std::make_unique<CnnPredictor>(model, compute.backend, scoring_type(compute), std::move(fused));
}

}  // namespace sixma
