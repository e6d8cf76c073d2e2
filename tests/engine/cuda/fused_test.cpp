// The fused kernels, run on the emulator.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "engine/cuda/cuda_backend.hpp"
#include "engine/device_array.hpp"
#include "kernels/scalar_math.hpp"
#include "tests/support/plain_cnn.hpp"

namespace sixma {
namespace {

struct Network {
  Random random{1};
  CnnLayout layout = random_layout(random);
  std::vector<float> parameters = random_parameters(layout, random);
  std::unique_ptr<Backend> gpu = gpu::open_backend(0);

  // The emulator's memory is the host's.
  std::vector<BasePlanes> random_windows(std::size_t count) {
    std::vector<BasePlanes> windows(count);
    for (BasePlanes& window : windows) window = {random.next() >> 23, random.next() >> 23};
    return windows;
  }

  // Where each tensor starts, and where the last ends.
  std::vector<std::size_t> tensor_edges() const {
    std::vector<std::size_t> edges;
    for (const BranchLayout& branch : layout.branches) {
      for (const LinearOffsets& offsets : branch.conv_offsets)
        edges.insert(edges.end(), {offsets.weights, offsets.bias});
      edges.insert(edges.end(), {branch.dense.weights, branch.dense.bias});
    }
    edges.insert(edges.end(), {layout.coordinator.weights, layout.coordinator.bias, layout.parameter_count});
    return edges;
  }

  void check_gradients(const std::vector<float>& found, const std::vector<double>& wanted) const {
    const std::vector<std::size_t> edges = tensor_edges();
    for (std::size_t tensor = 0; tensor + 1 < edges.size(); ++tensor) {
      double error = 0;
      double size = 0;
      for (std::size_t i = edges[tensor]; i < edges[tensor + 1]; ++i) {
        error += std::pow(found[i] - wanted[i], 2);
        size += std::pow(wanted[i], 2);
      }
      CAPTURE(tensor);
      CHECK(std::sqrt(error / size) < 1e-2);
    }
  }
};

std::unique_ptr<Backend> open_without_wgmma() {
  setenv("SIXMA_NO_WGMMA", "1", 1);
  auto gpu = gpu::open_backend(0);
  unsetenv("SIXMA_NO_WGMMA");
  return gpu;
}

}  // namespace

TEST_CASE_FIXTURE(Network, "fused logits match plain loops, and do not depend on a window's place") {
  constexpr int kCount = 20;
  SUBCASE("wgmma: two blocks take 18 at a time, so one warpgroup gets a second, short tile") {}
  SUBCASE("mma.sync: one warp has 16, and another block's has the rest") { gpu = open_without_wgmma(); }
  std::vector<BasePlanes> windows = random_windows(kCount);
  windows[4] = windows[19] = windows[0];
  const WindowSpan span{windows.data(), kCount, 41};
  const DeviceMatrix logits(*gpu, kCount + 1, 4);
  const auto fused = gpu->fused_branches(layout, parameters);
  REQUIRE(fused != nullptr);
  for (int branch = 0; branch < 4; ++branch) {
    CAPTURE(branch);
    const Matrix column = logits.top(kCount).column_range(branch, 1);
    fused->logits(branch, span, column);
    for (int row = 0; row < kCount; ++row)
      CHECK(std::abs(column.at(row, 0) - PlainCnn{layout, parameters}.branch_logit(branch, span[row])) <
            2e-3);
    CHECK(column.at(4, 0) == column.at(0, 0));
    CHECK(column.at(19, 0) == column.at(0, 0));
    CHECK(column.at(kCount, 0) == 0);
  }
}

TEST_CASE_FIXTURE(Network, "a warp that scores a second group of windows keeps nothing from its first") {
  constexpr int kCount = 2 * 8 * 16 + 1;
  gpu = open_without_wgmma();
  std::vector<BasePlanes> windows = random_windows(kCount);
  for (int row = 17; row < kCount; ++row) windows[row] = windows[row % 17];
  const DeviceMatrix logits(*gpu, kCount, 1);
  gpu->fused_branches(layout, parameters)->logits(3, {windows.data(), kCount, 41}, logits.top(kCount));
  for (int row = 17; row < kCount; ++row) CHECK(logits.data()[row] == logits.data()[row % 17]);
  CHECK(logits.data()[0] != logits.data()[1]);
}

TEST_CASE_FIXTURE(Network, "fused steps match plain loops under the shared dropout mask") {
  int batch = 0;
  std::uint32_t keep = 0;
  SUBCASE("one window, no dropout") { batch = 1, keep = 128; }
  SUBCASE("two teams, one with a short second tile") { batch = 7, keep = 96; }
  const std::vector<BasePlanes> windows = random_windows(2 * batch);
  std::vector<std::uint8_t> labels;
  std::vector<std::uint32_t> order;
  for (int row = 0; row < 2 * batch; ++row) {
    labels.push_back(row % 3 == 0 ? 1 : 0);
    order.push_back(row);
  }
  random.shuffle(order);
  const WindowSpan span{windows.data(), windows.size(), 41};
  const auto trainer =
      gpu->fused_trainer(layout, {parameters, span, labels.data(), order.data(), batch, keep});
  REQUIRE(trainer != nullptr);

  std::vector<float> means(parameters.size());
  std::vector<float> variances(parameters.size());
  double loss = 0;
  for (const Step step : {Step{0, 11, 1e-3F}, Step{static_cast<std::uint32_t>(batch), 12, 5e-4F}}) {
    const PlainCnn plain{layout, parameters, ElementType::kBfloat16, step.dropout_key, keep};
    std::vector<double> wanted(parameters.size());
    for (int sample = 0; sample < batch; ++sample) {
      const std::uint32_t row = order[step.first + sample];
      loss += plain.add_gradients(span[row], sample, labels[row], 1.0 / batch, wanted);
    }
    trainer->step(step);
    const std::vector<float> gradients = trainer->gradients();
    check_gradients(gradients, wanted);
    for (std::size_t i = 0; i < parameters.size(); ++i)
      adam_update(gradients[i], step.rate, parameters[i], means[i], variances[i]);
    CHECK(std::ranges::equal(trainer->parameters(), parameters,
                             [](float a, float b) { return std::abs(a - b) < 1e-6; }));
  }
  CHECK(trainer->take_loss() == doctest::Approx(loss).epsilon(1e-3));
  CHECK(trainer->take_loss() == 0);
}

TEST_CASE_FIXTURE(Network, "fused shares of a batch add up to the whole, and a step resumes exactly") {
  // The ranks take turns here, so the last one gets the sum of all.
  struct Turn final : Ranks {
    int rank() const override { return now; }
    int size() const override { return count; }
    void sum_in_order(std::span<const float> parts, std::span<float> total) override {
      sums.resize(total.size());
      add_parts(parts, total.size(), 0, sums);
      std::ranges::copy(sums, total.begin());
    }
    int now = 0;
    int count = 0;
    std::vector<float> sums;
  } ranks;
  int batch = 0;
  SUBCASE("uneven shares") { batch = 5, ranks.count = 2; }
  SUBCASE("a rank with no sample") { batch = 1, ranks.count = 2; }
  const std::vector<BasePlanes> windows = random_windows(5);
  const std::vector<std::uint8_t> labels{1, 1, 0, 1, 1};
  const std::vector<std::uint32_t> order{3, 0, 4, 2, 1};
  TrainerSetup setup{parameters, {windows.data(), windows.size(), 41}, labels.data(), order.data(), batch,
                     96};
  const Step step{0, 11, 1e-3F};
  const auto whole = gpu->fused_trainer(layout, setup);
  whole->step(step);
  const Moments wanted = whole->moments();

  AllReduce all_reduce(ranks);
  setup.all_reduce = &all_reduce;
  Moments found;
  for (; ranks.now < ranks.count; ++ranks.now) {
    const auto share = gpu->fused_trainer(layout, setup);
    share->step(step);
    found = share->moments();
  }
  // The first means are the gradients, scaled.
  check_gradients(found.means, {wanted.means.begin(), wanted.means.end()});

  const std::vector<float> moved = whole->parameters();
  setup.host_parameters = moved;
  setup.host_moments = &wanted;
  setup.all_reduce = nullptr;
  const auto resumed = gpu->fused_trainer(layout, setup);
  for (Trainer* trainer : {whole.get(), resumed.get()}) trainer->step(step);
  CHECK((resumed->parameters() == whole->parameters()));
}

TEST_CASE_FIXTURE(Network, "other networks, and training without wgmma, are left to the layers") {
  const TrainerSetup setup{.host_parameters = parameters, .batch = 8, .keep = 128};
  bool scorable = false;
  SUBCASE("another window length") { layout.window_length = 40; }
  SUBCASE("another kernel width") { layout.branches[2].convs[1].taps = 5; }
  SUBCASE("more than 16 properties") {
    layout.branches[2].encoding.channels = layout.branches[2].convs[0].in = 17;
  }
  SUBCASE("no wgmma") {
    gpu = open_without_wgmma();
    scorable = true;
  }
  SUBCASE("three branches") {
    layout.branches.pop_back();
    scorable = true;
  }
  CHECK(gpu->fused_trainer(layout, setup) == nullptr);
  CHECK((gpu->fused_branches(layout, parameters) != nullptr) == scorable);
}

}  // namespace sixma
