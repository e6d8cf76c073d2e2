#include "tests/support/plain_cnn.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "kernels/dropout_mask.hpp"
#include "tests/support/numbers.hpp"

namespace sixma {
namespace {

using Values = std::vector<double>;

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

double rounded(const PlainCnn& cnn, double value) {
  return cnn.rounding == ElementType::kBfloat16 ? to_bfloat16(static_cast<float>(value)) : value;
}

Values rounded_weights(const PlainCnn& cnn, const BranchLayout& branch, int layer) {
  Values weights;
  for (const float w :
       cnn.parameters.subspan(branch.conv_offsets[layer].weights, branch.convs[layer].weight_count()))
    weights.push_back(rounded(cnn, w));
  return weights;
}

struct BranchPass {
  std::array<Values, 4> activations;  // The encoding, then each layer's.
  double logit = 0;
};

BranchPass forward(const PlainCnn& cnn, int b, PackedWindow window, int sample) {
  const BranchLayout& branch = cnn.layout.branches[b];
  const int channels = branch.encoding.channels;
  BranchPass pass;
  for (int i = 0; i < branch.convs[0].length * channels; ++i)
    pass.activations[0].push_back(
        rounded(cnn, branch.encoding.feature(branch.table.data(), window, i / channels, i % channels)));
  for (int layer = 0; layer < 3; ++layer) {
    const Conv1dShape& shape = branch.convs[layer];
    const Values weights = rounded_weights(cnn, branch, layer);
    Values& y = pass.activations[layer + 1] = Values(shape.length * shape.out);
    for_each_product(shape,
                     [&](int x, int w, int unit) { y[unit] += pass.activations[layer][x] * weights[w]; });
    const std::uint32_t stream = dropout_stream(cnn.dropout_key, sample, 3 * b + layer);
    for (std::size_t unit = 0; unit < y.size(); ++unit) {
      const double sum = y[unit] + cnn.parameters[branch.conv_offsets[layer].bias + unit % shape.out];
      y[unit] =
          sum > 0 && dropout_keeps(stream, unit, cnn.keep) ? rounded(cnn, sum * dropout_scale(cnn.keep)) : 0;
    }
  }
  pass.logit =
      std::inner_product(pass.activations[3].begin(), pass.activations[3].end(),
                         &cnn.parameters[branch.dense.weights], double{cnn.parameters[branch.dense.bias]});
  return pass;
}

void backward(const PlainCnn& cnn, const BranchLayout& branch, const BranchPass& pass, double dlogit,
              std::span<double> gradients) {
  gradients[branch.dense.bias] += dlogit;
  Values dy(pass.activations[3].size());
  for (std::size_t unit = 0; unit < dy.size(); ++unit) {
    gradients[branch.dense.weights + unit] += dlogit * pass.activations[3][unit];
    dy[unit] = dlogit * cnn.parameters[branch.dense.weights + unit];
  }
  for (int layer = 2; layer >= 0; --layer) {
    const LinearOffsets& offsets = branch.conv_offsets[layer];
    for (std::size_t unit = 0; unit < dy.size(); ++unit) {
      dy[unit] = pass.activations[layer + 1][unit] > 0 ? dy[unit] * dropout_scale(cnn.keep) : 0;
      gradients[offsets.bias + unit % branch.convs[layer].out] += dy[unit];
    }
    const Values weights = rounded_weights(cnn, branch, layer);
    Values dx(pass.activations[layer].size());
    for_each_product(branch.convs[layer], [&](int x, int w, int unit) {
      gradients[offsets.weights + w] += dy[unit] * pass.activations[layer][x];
      dx[x] += dy[unit] * weights[w];
    });
    dy = dx;
  }
}

}  // namespace

CnnLayout random_layout(Random& random) {
  CnnLayout layout{.window_length = 41};
  const auto take = [&](std::size_t weights, std::size_t biases) {
    const std::size_t first = layout.parameter_count;
    layout.parameter_count += weights + biases;
    return LinearOffsets{first, first + weights};
  };
  for (const EncodingShape encoding : {EncodingShape{1, 4}, {2, 16}, {2, 9}, {1, 4, true}}) {
    const int length = encoding.positions(layout.window_length);
    BranchLayout branch{encoding, std::vector<float>(encoding.channels << 2 * encoding.kmer)};
    for (float& feature : branch.table) feature = random.uniform(-1, 1);
    branch.convs = {{{length, encoding.channels, 128, 5}, {length, 128, 64, 3}, {length, 64, 32, 3}}};
    for (int layer = 0; layer < 3; ++layer) {
      branch.convs[layer].relu = true;
      branch.conv_offsets[layer] = take(branch.convs[layer].weight_count(), branch.convs[layer].out);
    }
    branch.dense = take(length * 32, 1);
    layout.branches.push_back(branch);
  }
  layout.coordinator = take(layout.branches.size(), 1);
  return layout;
}

std::vector<float> random_parameters(const CnnLayout& layout, Random& random) {
  std::vector<float> parameters(layout.parameter_count);
  for (std::size_t i = 0; i < parameters.size(); ++i)
    parameters[i] = random.uniform(-1, 1) * (i < layout.coordinator.weights ? 0.125F : 2.0F);
  return parameters;
}

double PlainCnn::branch_logit(int branch, PackedWindow window) const {
  return forward(*this, branch, window, 0).logit;
}

double PlainCnn::add_gradients(PackedWindow window, int sample, int label, double scale,
                               std::span<double> gradients) const {
  std::vector<BranchPass> passes;
  double logit = parameters[layout.coordinator.bias];
  for (int b = 0; b < std::ssize(layout.branches); ++b) {
    passes.push_back(forward(*this, b, window, sample));
    logit += logistic(passes[b].logit) * parameters[layout.coordinator.weights + b];
  }
  const double error = scale * (logistic(logit) - label);
  gradients[layout.coordinator.bias] += error;
  for (std::size_t b = 0; b < passes.size(); ++b) {
    const double confidence = logistic(passes[b].logit);
    gradients[layout.coordinator.weights + b] += error * confidence;
    backward(*this, layout.branches[b], passes[b],
             error * parameters[layout.coordinator.weights + b] * confidence * (1 - confidence), gradients);
  }
  return -std::log(logistic(label == 1 ? logit : -logit));
}

}  // namespace sixma
