// Whole training steps and scoring passes, on every thread.
#include <fmt/format.h>

#include "bench/suite.hpp"
#include "kernels/dropout_mask.hpp"
#include "model/cnn/branch_tables.hpp"

namespace sixma::bench {
namespace {

double forward_flop(const CnnLayout& layout) {
  double flop = 0;
  for (const BranchLayout& branch : layout.branches) {
    for (const Conv1dShape& conv : branch.convs) flop += flop_of(conv);
  }
  return flop;
}

// The rate is zero, so the weights stay those of a trained model.
void add_training(Workbench& bench, const std::string& path, Scorer scorer, int batch) {
  add(bench, fmt::format("train/{}/{}", path, batch), batch, 3 * forward_flop(bench.model->layout()),
      [&bench, scorer, batch]() -> Work {
        const std::shared_ptr trainer = bench.model->trainer(
            bench.compute(scorer), bench.trainer_setup(bench.model->weights().values, batch));
        return [trainer, batch, batches = static_cast<std::uint32_t>(bench.data.size() / batch),
                step = 0U]() mutable {
          ++step;
          trainer->step({step % batches * batch, dropout_key(1, step), 0});
        };
      });
}

// From windows to scores, both in host memory.
void add_scoring(Workbench& bench, const std::string& path, Scorer scorer) {
  add(bench, "score/" + path, bench.data.size(), forward_flop(bench.model->layout()),
      [&bench, scorer]() -> Work {
        const std::shared_ptr predictor = bench.model->predictor(bench.compute(scorer), 0);
        return [&bench, predictor, scores = std::vector<float>(bench.data.size())]() mutable {
          predictor->score_into(bench.data.windows.span(), scores, {});
        };
      });
}

void add_tables(Workbench& bench) {
  const auto build = [&bench] {
    return std::make_shared<BranchTables>(bench.backend, bench.model->layout(), bench.model->weights().values,
                                          bench.backend.free_bytes());
  };
  add(bench, "tables/build", 0, 0, [build]() -> Work { return build; });
  add(bench, "tables/look_up", bench.data.size(), 0, [&bench, build]() -> Work {
    const auto logits = std::make_shared<DeviceMatrix>(bench.backend, kMostBranches, bench.data.size());
    return [&bench, logits, tables = build()] {
      tables->look_up(bench.device_windows(), logits->top(kMostBranches));
    };
  });
}

}  // namespace

void add_steps(Workbench& bench) {
  std::vector<std::pair<std::string, Scorer>> paths{{"layers", Scorer::kLayers}};
  if (bench.model->predictor(bench.compute(Scorer::kAuto), 0)->method() == "fused")
    paths.emplace_back("fused", Scorer::kFused);
  for (const auto& [path, scorer] : paths) {
    for (const int batch : {32, 256, 2048}) add_training(bench, path, scorer, batch);
    add_scoring(bench, path, scorer);
  }
  add_scoring(bench, "tables", Scorer::kTables);
  add_tables(bench);
}

}  // namespace sixma::bench
