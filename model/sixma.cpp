#include "model/sixma.hpp"

#include "data/io/output_file.hpp"
#include "model/architectures.hpp"
#include "model/model_path.hpp"
#include "model/prediction_table.hpp"
#include "model/training/train_model.hpp"

namespace sixma {
namespace {

// No command-line parser has seen them.
void check_numbers(const TrainingRun& run) {
  const NetworkOptions& network = run.options.network;
  const auto is_share = [](std::optional<double> share) { return !share || (*share >= 0 && *share < 1); };
  if (!is_share(run.holdout) || !is_share(network.dropout))
    throw UsageError("holdout and dropout must be at least 0 and less than 1");
  const bool positive = network.epochs.value_or(1) > 0 && network.batch.value_or(1) > 0 &&
                        network.learning_rate.value_or(1) > 0 && run.options.seeds > 0 &&
                        run.options.ratio.value_or(1) > 0;
  if (!positive) throw UsageError("epochs, batch, learning_rate, seeds and ratio must be above 0");
}

void require_model(const StoredModel& stored) {
  if (!stored.model) throw UsageError("the StoredModel is empty; get one from train or open_model");
}

StoredModel fit(const Dataset& data, const TrainingRun& run, const Sketch& inherited, Backend& device) {
  check_numbers(run);
  Progress silent;
  const Compute compute{device, silent};
  const Split split = choose_held_out(data, run.holdout, run.seed);
  return train_model(*make_learner(run.options, data, compute), data, split, inherited, run.seed, compute)
      .stored;
}

}  // namespace

StoredModel train(const Dataset& data, const TrainingRun& run, Backend& device) {
  return fit(data, run, run.options.network.init ? Sketch::unknown() : Sketch(), device);
}

StoredModel fine_tune(const StoredModel& start, const Dataset& data, TrainingRun run, Backend& device) {
  require_model(start);
  run.options.network.init = start.model;
  return fit(data, run, start.card.sketch, device);
}

std::vector<ScoredWindow> predict(const StoredModel& model, const Input& windows, Backend& device) {
  require_model(model);
  Progress silent;
  const Compute compute{device, silent};
  WindowReader reader({windows}, model.model->shape());
  const auto predictor = model.model->predictor(compute, reader.estimate_records());
  std::vector<ScoredWindow> rows;
  while (const std::optional<WindowBatch> batch = reader.next()) {
    const std::vector<float> scores = PredictionTable().score(*predictor, *batch).scores;
    for (std::size_t record = 0, scored = 0; record < batch->size(); ++record) {
      rows.push_back({std::string(batch->id(record)), std::string(batch->letters(record)), std::nullopt});
      if (batch->usable[record] != 0) rows.back().score = scores[scored++];
    }
  }
  return rows;
}

void save_model(const StoredModel& model, const std::string& path) {
  require_model(model);
  check_model_path(path);
  OutputFile file(path, {});
  file.write(serialize(model));
  file.commit();
}

}  // namespace sixma
