// Whole training steps and scoring passes, on every thread.
#include <fmt/format.h>

#include "bench/suite.hpp"
#include "kernels/dropout_mask.hpp"
#include "model/cnn/branch_tables.hpp"
#include "model/cnn/folded_cnn.hpp"

namespace sixma::bench {
namespace {

// Only a fused path is one kernel, with a roofline.
Demand fused_demand(const Subject& subject, double passes) {
  return {.flop = subject.scorer == Scorer::kFused ? passes * subject.flop : 0};
}

void add_tables(Workbench& bench) {
  const auto build = [&bench] {
    const FoldedCnn cnn(*bench.model);
    return std::make_shared<BranchTables>(bench.backend, cnn.layout, cnn.parameters,
                                          bench.backend.free_bytes());
  };
  add(bench, "tables/build", 0, 0, [build]() -> Work { return {build}; });
  add(bench, "tables/look_up", bench.data.size(), 0, [&bench, build]() -> Work {
    const auto logits = std::make_shared<DeviceMatrix>(bench.backend, kMostBranches, bench.data.size());
    // Each of a window's 9-mers and 10-mers costs a line of the cache.
    const double lines = (bench.data.shape.length - 8) + (bench.data.shape.length - 9);
    return {[&bench, logits, tables = build()] {
              tables->look_up(bench.placed.windows(), logits->top(kMostBranches));
            },
            {.bytes = bench.data.size() * lines * (bench.backend.traits().is_gpu ? 32 : 64)}};
  });
}

}  // namespace

double flop_of(const std::vector<BranchLayout>& branches) {
  double flop = 0;
  for (const BranchLayout& branch : branches) {
    for (const Conv1dShape& conv : branch.convs) flop += flop_of(conv);
  }
  return flop;
}

// The rate is zero, so the weights stay those of a trained model.
void add_training(Workbench& bench, const std::string& name, const Subject& subject, int batch) {
  add(bench, fmt::format("{}/{}", name, batch), batch, 3 * subject.flop, [&bench, subject, batch]() -> Work {
    const std::shared_ptr trainer = subject.model->trainer(
        bench.compute(subject.scorer), bench.trainer_setup(subject.model->weights().values, batch));
    return {[trainer, batch, batches = static_cast<std::uint32_t>(bench.data.size() / batch),
             step = 0U]() mutable {
              ++step;
              trainer->step({step % batches * batch, dropout_key(1, step), 0});
            },
            fused_demand(subject, 3.0 * batch)};
  });
}

// From windows to scores, both in host memory.
void add_scoring(Workbench& bench, const std::string& name, const Subject& subject) {
  add(bench, name, bench.data.size(), subject.flop, [&bench, subject]() -> Work {
    const std::shared_ptr predictor = subject.model->predictor(bench.compute(subject.scorer), 0);
    return {[&bench, predictor, scores = std::vector<float>(bench.data.size())]() mutable {
              predictor->score_into(bench.data.windows.span(), scores, {});
            },
            fused_demand(subject, bench.data.size())};
  });
}

void add_steps(Workbench& bench) {
  std::vector<std::pair<std::string, Scorer>> paths{{"layers", Scorer::kLayers}};
  if (bench.model->predictor(bench.compute(Scorer::kAuto), 0)->method() == "fused")
    paths.emplace_back("fused", Scorer::kFused);
  const double flop = flop_of(bench.model->layout().branches);
  for (const auto& [path, scorer] : paths) {
    add_scoring(bench, "score/" + path, {bench.model, flop, scorer});
    if (scorer == Scorer::kFused &&
        !bench.backend.fused_trainer(bench.model->layout(),
                                     bench.trainer_setup(bench.model->weights().values, 32)))
      continue;
    for (const int batch : {32, 256, 2048})
      add_training(bench, "train/" + path, {bench.model, flop, scorer}, batch);
  }
  add_scoring(bench, "score/tables", {bench.model, flop, Scorer::kTables});
  add_tables(bench);
}

}  // namespace sixma::bench
