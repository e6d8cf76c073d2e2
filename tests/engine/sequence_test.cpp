// The BiLSTM and attention against plain loops in double precision, and against their finite differences.
#include "tests/support/backends.hpp"
#include "tests/support/gradients.hpp"

namespace sixma {
namespace {

double logistic(double x) { return 1 / (1 + std::exp(-x)); }

struct LstmCase {
  LstmCase(const BiLstmShape& lstm, int samples) : shape(lstm), count(samples) {
    for (double& value : parameters) value *= 0.3;
    for (int i = 0; i < count; ++i) words.push_back({random.next(), random.next()});
  }

  void run_direction(int sample, int direction, Values& states) const {
    const int hidden = shape.hidden;
    const int units = shape.gate_units();
    const double* weights = &parameters[direction * shape.direction_size()];
    Values state(hidden);
    Values cell(hidden);
    for (int step = 0; step < shape.length; ++step) {
      const int p = direction == 0 ? step : shape.length - 1 - step;
      const double* input = weights + PackedWindow{&words[sample]}.base(p) * units;
      Values sums(input, input + units);
      double* z = sums.data();
      for (int k = 0; k <= hidden; ++k) {
        const double x = k < hidden ? state[k] : 1;
        for (int u = 0; u < units; ++u) z[u] += x * weights[(BiLstmShape::kBases + k) * units + u];
      }
      for (int u = 0; u < hidden; ++u) {
        cell[u] = logistic(z[hidden + u]) * cell[u] + logistic(z[u]) * std::tanh(z[2 * hidden + u]);
        state[u] = logistic(z[3 * hidden + u]) * std::tanh(cell[u]);
        states[((p * count + sample) * 2 + direction) * hidden + u] = state[u];
      }
    }
  }

  Values plain_states() const {
    Values states(dstates.size());
    for (int i = 0; i < 2 * count; ++i) run_direction(i / 2, i % 2, states);
    return states;
  }

  // The states and the gradients. It runs twice, since nothing may be left over from a pass before.
  std::pair<std::vector<float>, std::vector<float>> run(Backend& backend, Passes passes) const {
    const DeviceArray<BasePlanes> windows(backend, words);
    const DeviceArray<float> weights = placed(backend, parameters);
    const DeviceArray<float> dy = placed(backend, dstates);
    const DeviceArray<float> states(backend, dstates.size());
    const DeviceArray<float> gradients(backend, parameters.size());
    const auto op = backend.plan_bilstm(shape, ElementType::kFloat32, count + 2, passes);
    op->load(weights.data());
    for (int pass = 0; pass < 2; ++pass) {
      op->forward({{windows.data(), words.size(), shape.length}, count}, states.data());
      if (passes != Passes::kForward) op->backward(dy.data(), gradients.data());
    }
    return {states.download(), gradients.download()};
  }

  BiLstmShape shape;
  int count;
  Random random{1};
  Values parameters = random_values(random, shape.parameter_count());
  Values dstates = random_values(random, shape.length * count * 2 * shape.hidden);
  std::vector<BasePlanes> words;
};

// The loss's slope along a random direction within [first, first + size) checks all those gradients at once.
struct Slope {
  Slope(LstmCase example, int first, int size) : direction(example.parameters.size()) {
    std::ranges::copy(random_values(example.random, size), direction.begin() + first);
    const Values start = example.parameters;
    double distance = 0;
    wanted = finite_difference(distance, [&] {
      for (int i = first; i < first + size; ++i) example.parameters[i] = start[i] + distance * direction[i];
      return weighted_sum(example.plain_states(), example.dstates);
    });
  }

  Values direction;
  double wanted = 0;
};

// Five samples leave one over from the CPU's tiles, and eleven steps take the weights' gradient in two parts.
const LstmCase& lstm_case() {
  static const LstmCase example({11, 128}, 5);
  return example;
}

KERNEL_TEST("BiLSTM states match plain loops") {
  static const Values wanted = lstm_case().plain_states();
  for (const Passes passes : {Passes::kForward, Passes::kForwardAndBackward})
    CHECK(largest_difference(lstm_case().run(backend, passes).first, wanted) < 2e-5);
}

KERNEL_TEST("BiLSTM gradients match finite differences") {
  static const std::vector<Slope> slopes = [] {
    const BiLstmShape shape = lstm_case().shape;
    const int row = shape.gate_units();
    std::vector<Slope> all;
    for (const int first : {0, shape.direction_size()}) {
      all.emplace_back(lstm_case(), first, BiLstmShape::kBases * row);
      all.emplace_back(lstm_case(), first + BiLstmShape::kBases * row, shape.hidden * row);
      all.emplace_back(lstm_case(), first + shape.bias_row() * row, row);
    }
    return all;
  }();
  const std::vector<float> gradients = lstm_case().run(backend, Passes::kForwardAndBackward).second;
  for (const Slope& slope : slopes) {
    CHECK(weighted_sum({gradients.begin(), gradients.end()}, slope.direction) ==
          doctest::Approx(slope.wanted).epsilon(2e-4));
  }
}

TEST_CASE("cuDNN's BiLSTM agrees with the CPU's on states and gradients [gpu]" * needs_gpu()) {
  const LstmCase example({41, 128}, 37);
  const auto [states, gradients] = example.run(cpu_backend(), Passes::kForwardAndBackward);
  const auto found = example.run(*open_cuda_backend(0), Passes::kForwardAndBackward);
  CHECK(largest_difference(found.first, states) < 1e-4);
  CHECK(largest_difference(found.second, gradients) < 1e-4 * *std::ranges::max_element(gradients));
}

TEST_CASE("cuDNN's BiLSTM agrees with the CPU's on fp16 states and bf16 gradients [gpu]" * needs_gpu()) {
  const LstmCase example({41, 128}, 37);
  const auto [states, gradients] = example.run(cpu_backend(), Passes::kForwardAndBackward);
  const auto gpu = open_cuda_backend(0);
  const DeviceArray<BasePlanes> windows(*gpu, example.words);
  const DeviceArray<float> weights = placed(*gpu, example.parameters);
  const DeviceArray<std::uint16_t> found_states(*gpu, states.size());
  const auto forward = [&](ElementType type, Passes passes) {
    auto op = gpu->plan_bilstm(example.shape, type, example.count, passes);
    op->load(weights.data());
    op->forward({{windows.data(), windows.size(), 41}, example.count}, found_states.data());
    return op;
  };

  const auto scorer = forward(ElementType::kFloat16, Passes::kForward);
  Values widened;
  for (const std::uint16_t bits : found_states.download()) {
    const int exponent = bits >> 10 & 31;
    const double size = std::ldexp(bits % 1024 + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    widened.push_back(bits >> 15 != 0 ? -size : size);
  }
  CHECK(largest_difference(widened, states) < 2e-2);

  if (gpu->traits().mixed_training != ElementType::kBfloat16) return;
  std::vector<std::uint16_t> narrowed;
  for (const double value : example.dstates)
    narrowed.push_back(std::bit_cast<std::uint32_t>(to_bfloat16(static_cast<float>(value))) >> 16);
  const DeviceArray<std::uint16_t> dstates(*gpu, narrowed);
  const DeviceArray<float> found(*gpu, gradients.size());
  const auto trainer = forward(ElementType::kBfloat16, Passes::kForwardAndBackward);
  trainer->backward(dstates.data(), found.data());
  CHECK(largest_difference(found.download(), gradients) < 0.1 * *std::ranges::max_element(gradients));
}

KERNEL_TEST("attention matches plain loops, and its gradients their finite differences") {
  constexpr int kCount = 3;
  constexpr int kLength = 11;
  constexpr int kWidth = 40;
  Random random(2);
  Values states = random_values(random, kLength * kCount * kWidth);
  Values query = random_values(random, kCount * kWidth);
  const Values dsummary = random_values(random, kCount * 2 * kWidth);
  Values weights(kCount * kLength);
  const auto forward = [&] {
    Values summary(dsummary.size());
    for (int i = 0; i < kCount; ++i) {
      double* out = &summary[i * 2 * kWidth];
      double* shares = &weights[i * kLength];
      const auto state = [&](int p) { return &states[(p * kCount + i) * kWidth]; };
      for (int u = 0; u < kWidth; ++u) out[u] = std::tanh(query[i * kWidth + u]);
      for (int p = 0; p < kLength; ++p)
        shares[p] = std::exp(std::inner_product(out, out + kWidth, state(p), 0.0) / std::sqrt(kWidth));
      const double sum = std::accumulate(shares, shares + kLength, 0.0);
      for (int p = 0; p < kLength; ++p) {
        shares[p] /= sum;
        for (int u = 0; u < kWidth; ++u) out[kWidth + u] += shares[p] * state(p)[u];
      }
    }
    return summary;
  };

  const DeviceArray<float> device_states = placed(backend, states);
  const DeviceArray<float> device_query = placed(backend, query);
  const DeviceArray<float> device_dsummary = placed(backend, dsummary);
  const DeviceArray<float> found_weights(backend, weights.size());
  const DeviceArray<float> summary = placed(backend, dsummary);
  const DeviceArray<float> dquery = placed(backend, query);
  const DeviceArray<float> dstates = placed(backend, states);
  const AttentionOperands operands{
      kCount, kLength, kWidth, {device_states.data()}, found_weights.data(), summary.data()};
  backend.attend(operands, device_query.data());
  backend.attend_backward(operands, {device_dsummary.data(), dquery.data(), {dstates.data()}});

  CHECK(largest_difference(summary.download(), forward()) < 1e-6);
  CHECK(largest_difference(found_weights.download(), weights) < 1e-6);
  const auto loss = [&] { return weighted_sum(forward(), dsummary); };
  check_gradient(query, dquery, loss);
  check_gradient(states, dstates, loss);
}

}  // namespace
}  // namespace sixma
