#include "model/attention/attention_network.hpp"

namespace sixma {

AttentionNetwork::AttentionNetwork(const LayerSetup& setup, const AttentionLayout& layout)
    : features_(setup, layout.branches),
      reader_(setup, layout.lstm, layout.lstm_offset),
      query_(setup, DenseShape{static_cast<int>(layout.branches.size()), reader_.width()},
             ElementType::kFloat32, layout.query),
      output_(setup, DenseShape{2 * reader_.width(), 1}, ElementType::kFloat32, layout.output),
      queries_(setup.backend, setup.capacity, reader_.width()),
      dsummary_(setup.backend, setup.passes == Passes::kForward ? 0 : setup.capacity, 2 * reader_.width()),
      dconfidences_(setup.backend, setup.capacity, static_cast<int>(layout.branches.size())) {}

void AttentionNetwork::load(const float* parameters) {
  features_.load(parameters);
  query_.load(parameters);
  reader_.load(parameters);
  output_.load(parameters);
}

void AttentionNetwork::forward(const Batch& batch, float* logits) {
  confidences_ = features_.forward(batch).data;
  query_.forward(batch.count, confidences_, queries_.data());
  output_.forward(batch.count, reader_.forward(batch, queries_.data()), logits);
}

void AttentionNetwork::backward(int count, const float* dlogits, float* gradients) {
  output_.backward(count, dlogits, dsummary_.data(), gradients);
  reader_.backward(count, dsummary_.data(), queries_.data(), gradients);
  query_.backward(count, queries_.data(), dconfidences_.data(), gradients);
  features_.backward(dconfidences_.top(count), gradients);
}

}  // namespace sixma
