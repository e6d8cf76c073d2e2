#include "model/attention/attention_predictor.hpp"

namespace sixma {
namespace {

// On the CPU, enough windows to repay bringing the recurrent weights into the L1 cache at each step. On a GPU
// the states and cuDNN's work space take about 200 kB a window of 41 bases.
int pass_size(const DeviceTraits& traits) { return traits.is_gpu ? traits.scoring_batch / 4 : 12; }

}  // namespace

AttentionPredictor::Worker::Worker(const LayerSetup& setup, const AttentionLayout& layout,
                                   const float* parameters)
    : network(setup, layout),
      windows(setup.backend, static_cast<std::size_t>(setup.capacity) * words_for(layout.lstm.length)),
      scores(setup.backend, setup.capacity, 1) {
  network.load(parameters);
}

AttentionPredictor::AttentionPredictor(const AttentionModel& model, const Compute& compute)
    : setup_{compute.backend, scoring_type(compute), pass_size(compute.backend.traits())},
      layout_(model.layout()),
      names_(model.design().branch_names()),
      parameters_(compute.backend, model.weights().values),
      workers_(compute.backend,
               [this] { return std::make_unique<Worker>(setup_, layout_, parameters_.data()); }) {}

void AttentionPredictor::score_into(WindowSpan windows, std::span<float> scores,
                                    std::span<float> confidences) {
  run(windows, {scores, confidences});
}

std::vector<float> AttentionPredictor::attention(WindowSpan windows) {
  std::vector<float> weights(windows.count * windows.length);
  run(windows, {.attention = weights});
  return weights;
}

// Passes are always whole, so that a GPU uses one plan and a score cannot depend on the job's size.
void AttentionPredictor::run(WindowSpan windows, const Outputs& outputs) {
  Backend& backend = setup_.backend;
  const std::size_t pass = setup_.capacity;
  workers_.share_out(windows.count, pass, [&](std::size_t first, std::size_t count, Worker& mine) {
    const WindowSpan part = windows.slice(first, count);
    mine.windows.upload({part.words, part.word_count()});
    mine.network.forward({{mine.windows.data(), pass, part.length}, setup_.capacity}, mine.scores.data());
    backend.sigmoid(mine.scores.top(setup_.capacity), mine.scores.top(setup_.capacity));
    const auto fetch = [&](std::span<float> host, const float* from, std::size_t columns) {
      if (!host.empty()) backend.download(&host[first * columns], from, part.count * columns * sizeof(float));
    };
    fetch(outputs.scores, mine.scores.data(), 1);
    fetch(outputs.confidences, mine.network.confidences(), names_.size());
    fetch(outputs.attention, mine.network.attention(), part.length);
  });
}

}  // namespace sixma
