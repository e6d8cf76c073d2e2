#include "model/classical/pipeline_model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "data/io/text.hpp"
#include "engine/devices.hpp"
#include "engine/workers.hpp"
#include "model/classical/crop.hpp"
#include "model/classical/decision.hpp"

namespace sixma {
namespace {

using PipelinePointer = std::shared_ptr<const Pipeline>;

class PipelinePredictor final : public Predictor {
 public:
  PipelinePredictor(Backend& backend, PipelinePointer pipeline)
      : pipeline_(std::move(pipeline)),
        backend_(pipeline_->svm ? backend : cpu_backend()),
        workers_(backend_, [this] {
          auto worker = std::make_unique<Worker>();
          if (const std::optional<SupportVectors>& svm = pipeline_->svm) worker->svm.emplace(backend_, *svm);
          return worker;
        }) {}

  std::string method() const override { return pipeline_->svm ? "kernel products" : "trees on the CPU"; }

  void score_into(WindowSpan windows, std::span<float> scores, std::span<float> /*confidences*/) override {
    const std::size_t chunk = RbfKernel::chunk_rows(backend_);
    workers_.share_out(windows.count, chunk, [&](std::size_t first, std::size_t count, Worker& mine) {
      score_chunk(windows.slice(first, count), scores.subspan(first, count), mine);
    });
  }

 private:
  struct Worker {
    std::optional<SvmScorer> svm;
  };

  void score_chunk(WindowSpan windows, std::span<float> scores, Worker& mine) const {
    const FeatureTable features = pipeline_->features.apply(windows);
    const std::vector<float> svm = mine.svm ? mine.svm->decisions(features) : std::vector<float>();
    std::vector<float> votes;
    for (std::size_t i = 0; i < windows.count; ++i) {
      votes.clear();
      if (!svm.empty()) votes.push_back(score_of_decision(svm[i]));
      for (const std::optional<Forest>* forest : {&pipeline_->xgboost, &pipeline_->gbdt})
        if (*forest) votes.push_back(score_of_decision((*forest)->decision(features.row(i))));
      // The median is above one half just where the majority is.
      std::ranges::sort(votes);
      scores[i] = votes[votes.size() / 2];
    }
  }

  PipelinePointer pipeline_;
  Backend& backend_;
  Workers<Worker> workers_;
};

std::string classifier_of(const Pipeline& pipeline) {
  if (pipeline.svm) return pipeline.xgboost ? "vote" : "svm";
  return pipeline.xgboost ? "xgboost" : "gbdt";
}

class PipelineModel final : public Model {
 public:
  PipelineModel(std::string architecture, WindowShape shape, Pipeline pipeline)
      : architecture_(std::move(architecture)),
        shape_(shape),
        pipeline_(std::make_shared<Pipeline>(std::move(pipeline))) {}

  std::string architecture() const override { return architecture_; }
  WindowShape shape() const override { return shape_; }

  Facts describe() const override {
    const auto& [features, svm, xgboost, gbdt] = *pipeline_;
    Facts facts{{"bases used", cropped_range(shape_.length, features.crop())},
                {"columns", fmt::format("{} ({})", features.width(), features.summary())},
                {"classifier", classifier_of(*pipeline_)}};
    if (svm)
      facts.emplace_back("svm", fmt::format("{} support vectors, C {:g}, gamma {:g}", svm->weights.size(),
                                            svm->cost, svm->gamma));
    if (xgboost) facts.emplace_back("xgboost", fmt::format("{} trees", xgboost->size()));
    if (gbdt) facts.emplace_back("gbdt", fmt::format("{} trees", gbdt->size()));
    return facts;
  }

  TensorFile store() const override {
    const auto& [features, svm, xgboost, gbdt] = *pipeline_;
    TensorFile file;
    file.set_text("classifier", classifier_of(*pipeline_));
    file.nest("features.", features.store());
    if (svm) file.nest("svm.", svm->store());
    if (xgboost) file.nest("xgboost.", xgboost->store());
    if (gbdt) file.nest("gbdt.", gbdt->store());
    return file;
  }

  std::unique_ptr<Predictor> predictor(const Compute& compute, std::size_t /*job_windows*/) const override {
    return std::make_unique<PipelinePredictor>(compute.backend, pipeline_);
  }

 private:
  std::string architecture_;
  WindowShape shape_;
  PipelinePointer pipeline_;
};

}  // namespace

ModelPointer make_pipeline_model(std::string architecture, WindowShape shape, Pipeline pipeline) {
  return std::make_shared<PipelineModel>(std::move(architecture), shape, std::move(pipeline));
}

ModelPointer load_pipeline_model(const TensorFile& file, WindowShape shape) {
  Pipeline pipeline{FeatureMap::load(file.section("features."), shape.length)};
  const std::size_t width = pipeline.features.width();
  const std::string& classifier = file.text("classifier");
  if (includes(classifier, "svm")) pipeline.svm = SupportVectors::load(file.section("svm."), width);
  if (includes(classifier, "xgboost")) pipeline.xgboost = Forest::load(file.section("xgboost."), width);
  if (includes(classifier, "gbdt")) pipeline.gbdt = Forest::load(file.section("gbdt."), width);
  if (classifier != classifier_of(pipeline))
    throw std::runtime_error(fmt::format("there is no classifier called {}", excerpt(classifier)));
  return make_pipeline_model(file.text("architecture"), shape, std::move(pipeline));
}

}  // namespace sixma
