// Each layer against plain loops in double precision, and its backward pass against their finite differences.
#include <doctest/doctest.h>

#include <numeric>

#include "engine/device_array.hpp"
#include "engine/random.hpp"
#include "kernels/dropout_mask.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/gradients.hpp"

namespace sixma {
namespace {

// `op` has no ReLU, and room for `count` samples.
void check_linear(Backend& backend, LinearOp& op, const Conv1dShape& shape, int count) {
  Random random(shape.in);
  Values x = random_values(random, count * shape.length * shape.in, true);
  Values weights = random_values(random, shape.weight_count());
  Values bias = random_values(random, shape.out);
  const Values dy = random_values(random, count * shape.length * shape.out, true);
  const auto forward = [&] {
    Values y(dy.size());
    for (std::size_t i = 0; i < y.size(); ++i) y[i] = bias[i % shape.out];
    for (int sample = 0; sample < count; ++sample) {
      const double* in = &x[sample * shape.length * shape.in];
      double* out = &y[sample * shape.length * shape.out];
      const double* w = weights.data();
      for_each_product(shape, [&](int i, int k, int o) { out[o] += in[i] * w[k]; });
    }
    return y;
  };

  // The outputs start as rubbish, which each pass must overwrite.
  const auto [device_x, device_dy, y, dx, dweights, dbias] =
      std::array{placed(backend, x), placed(backend, dy),      placed(backend, dy),
                 placed(backend, x), placed(backend, weights), placed(backend, bias)};
  op.load(dweights.data(), dbias.data());
  op.forward(count, device_x.data(), y.data());
  op.backward_weights(count, device_x.data(), device_dy.data(), dweights.data(), dbias.data());
  op.backward_data(count, device_dy.data(), dx.data());

  CHECK(largest_difference(y.download(), forward()) < 1e-4);
  const auto loss = [&] { return weighted_sum(forward(), dy); };
  check_gradient(x, dx, loss);
  check_gradient(weights, dweights, loss);
  check_gradient(bias, dbias, loss);
}

KERNEL_TEST("conv1d matches plain loops and finite differences") {
  // An even width pads the two ends unequally; 70 and 67 are past one word of a mask.
  const Conv1dShape shapes[] = {{7, 4, 128, 5}, {3, 128, 64, 3}, {5, 64, 32, 3},
                                {70, 3, 5, 4},  {4, 67, 19, 1},  {2, 9, 16, 9}};
  for (const Conv1dShape& shape : shapes) {
    CAPTURE(shape.in);
    check_linear(backend, *backend.plan_conv1d(shape, ElementType::kFloat32, 2, Passes::kForwardAndBackward),
                 shape, 2);
  }
  const Conv1dShape tall{41, 2, 32, 3};  // More samples than the weight gradient takes at once.
  check_linear(backend, *backend.plan_conv1d(tall, ElementType::kFloat32, 9, Passes::kForwardAndBackward),
               tall, 7);
}

KERNEL_TEST("dense matches plain loops and finite differences") {
  for (const DenseShape shape : {DenseShape{1312, 1}, {4, 1}, {4, 256}, {37, 3}}) {
    CAPTURE(shape.in);
    const auto op = backend.plan_dense(shape, ElementType::kFloat32, 8, Passes::kForwardAndBackward);
    check_linear(backend, *op, {1, shape.in, shape.out, 1}, 5);
  }
}

KERNEL_TEST("ReLU and dropout match the shared mask and finite differences") {
  constexpr int kSamples = 3;
  constexpr int kUnits = 48;
  constexpr DropoutShape kDropout{kUnits, 7, 96};
  Random random(1);
  Values x = random_values(random, kSamples * kUnits);
  const Values dy = random_values(random, x.size());
  const auto forward = [&] {
    Values y(x.size());
    for (std::size_t i = 0; i < y.size(); ++i) {
      y[i] = dropout_keeps(dropout_stream(11, 5 + i / kUnits, 7), i % kUnits, 96) ? std::max(x[i], 0.0) / 0.75
                                                                                  : 0;
    }
    return y;
  };

  Values identity(kUnits * kUnits + kUnits);
  for (int i = 0; i < kUnits; ++i) identity[i * kUnits + i] = 1;
  const auto [weights, device_x, y, gradient] =
      std::array{placed(backend, identity), placed(backend, x), placed(backend, x), placed(backend, dy)};
  const auto relu = backend.plan_conv1d({.length = 1, .in = kUnits, .out = kUnits, .taps = 1, .relu = true},
                                        ElementType::kFloat32, kSamples, Passes::kForward);
  const DeviceArray<Step> step(backend, std::vector<Step>{{.dropout_key = 11}});
  relu->load(weights.data(), weights.data() + kUnits * kUnits);
  relu->forward(kSamples, device_x.data(), y.data());
  backend.dropout({.count = kSamples, .step = step.data(), .first_sample = 5}, kDropout, {y.data()});
  backend.relu_backward(x.size(), dropout_scale(kDropout.keep), {y.data()}, {gradient.data()});

  CHECK(largest_difference(y.download(), forward()) < 1e-6);
  check_gradient(x, gradient, [&] { return weighted_sum(forward(), dy); });
}

TEST_CASE("dropout keeps the stated share, independently between steps, samples and layers") {
  const std::uint32_t first = dropout_stream(dropout_key(1, 0), 0, 0);
  for (const std::uint32_t other :
       {dropout_stream(dropout_key(1, 1), 0, 0), dropout_stream(dropout_key(2, 0), 0, 0),
        dropout_stream(dropout_key(1, 0), 1, 0), dropout_stream(dropout_key(1, 0), 0, 1)}) {
    constexpr int kUnits = 40'000;
    double both = 0;
    for (int unit = 0; unit < kUnits; ++unit)
      both += dropout_keeps(first, unit, 96) && dropout_keeps(other, unit, 96) ? 1 : 0;
    CHECK(std::abs(both / kUnits - 0.75 * 0.75) < 0.01);
  }
}

DEVICE_TEST("sigmoid and softmax match plain loops and finite differences") {
  constexpr int kRows = 3;
  constexpr int kColumns = 41;
  const auto matrix = [](const DeviceArray<float>& values) {
    return Matrix{values.data(), kRows, kColumns, kColumns};
  };
  for (const bool softmax : {false, true}) {
    Random random(2);
    Values x = random_values(random, kRows * kColumns);
    std::for_each(x.begin(), x.begin() + kColumns,
                  [](double& value) { value += 128; });  // exp would overflow in fp32.
    const Values dy = random_values(random, x.size());
    const auto forward = [&] {
      Values y(x.size());
      for (std::size_t i = 0; i < y.size(); ++i) {
        const double* row = &x[i - i % kColumns];
        const double total = std::accumulate(row, row + kColumns, 0.0,
                                             [](double sum, double value) { return sum + std::exp(value); });
        y[i] = std::exp(x[i]) / (softmax ? total : 1 + std::exp(x[i]));
      }
      return y;
    };
    const auto [y, gradient] = std::array{placed(backend, x), placed(backend, dy)};
    (backend.*(softmax ? &Backend::softmax : &Backend::sigmoid))(matrix(y), matrix(y));
    (backend.*(softmax ? &Backend::softmax_backward : &Backend::sigmoid_backward))(
        matrix(y), matrix(gradient), matrix(gradient));
    CHECK(largest_difference(y.download(), forward()) < 1e-6);
    check_gradient(x, gradient, [&] { return weighted_sum(forward(), dy); });
  }
}

DEVICE_TEST("cross-entropy matches its definition and finite differences") {
  Values logits{-200, -2, 0, 0.5, 3, 200};
  const std::vector<std::uint8_t> labels{1, 0, 1, 0, 1, 0};
  const auto losses = [&] {
    Values values;
    for (std::size_t i = 0; i < labels.size(); ++i)
      values.push_back(std::log(1 + std::exp(labels[i] == 1 ? -logits[i] : logits[i])));
    return values;
  };
  const DeviceArray<std::uint8_t> device_labels(backend, labels);
  const auto [device_logits, found, gradient] =
      std::array{placed(backend, logits), placed(backend, Values(6)), placed(backend, logits)};
  backend.cross_entropy({.count = 6, .labels = device_labels.data()}, device_logits.data(), 0.25,
                        found.data(), gradient.data());
  CHECK(largest_difference(found.download(), losses()) < 1e-6);
  check_gradient(logits, gradient, [&] { return weighted_sum(losses(), Values(6, 0.25)); });
}

KERNEL_TEST("Adam sums the parts and follows the textbook") {
  constexpr std::size_t kCount = 2051;
  Random random(3);
  Values wanted = random_values(random, kCount);
  Values mean(kCount);
  Values variance(kCount);
  const auto [parameters, means, variances] =
      std::array{placed(backend, wanted), placed(backend, mean), placed(backend, variance)};
  const DeviceArray<Step> step(backend, std::vector<Step>{{.rate = 0.01F}});
  for (int round = 0; round < 3; ++round) {
    const Values parts = random_values(random, 2 * kCount);
    const DeviceArray<float> gradients = placed(backend, parts);
    backend.adam(
        {parameters.data(), means.data(), variances.data(), gradients.data(), kCount, 2, step.data()});
    for (std::size_t i = 0; i < kCount; ++i) {
      const double gradient = parts[i] + parts[kCount + i];
      mean[i] = 0.9 * mean[i] + 0.1 * gradient;
      variance[i] = 0.999 * variance[i] + 0.001 * gradient * gradient;
      wanted[i] -= 0.01 * mean[i] / (std::sqrt(variance[i]) + 1e-7);
    }
    CHECK(largest_difference(parameters.download(), wanted) < 1e-5);
  }
}

}  // namespace
}  // namespace sixma
