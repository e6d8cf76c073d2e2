#include <doctest/doctest.h>

#include "engine/layers/encoder.hpp"
#include "model/cnn/cnn_learner.hpp"
#include "model/cnn/probe.hpp"
#include "model/cnn/self_test.hpp"
#include "model/dataset/splits.hpp"
#include "model/training/device_dataset.hpp"
#include "tests/support/backends.hpp"
#include "tests/support/numbers.hpp"
#include "tests/support/plain_cnn.hpp"
#include "tests/support/planted.hpp"

namespace sixma {
namespace {

std::vector<float> encoded(Backend& backend, BranchKind kind, const std::string& letters) {
  Windows windows(static_cast<int>(letters.size()));
  windows.try_append(letters);
  const DeviceArray<BasePlanes> words(backend, std::span(windows.span().words, windows.span().word_count()));
  const Encoding encoding = encoding_of(kind, published_properties());
  Encoder encoder({backend, ElementType::kFloat32, 1}, encoding.shape, encoding.table, windows.length());
  const auto* rows = static_cast<const float*>(encoder.forward({{words.data(), 1, windows.length()}, 1}));
  const int channels = encoding.shape.channels;
  std::vector<float> features(encoding.shape.positions(windows.length()) * channels);
  for (std::size_t p = 0; p < features.size() / channels; ++p) {
    backend.download(&features[p * channels], rows + p * encoder.pitch(), channels * sizeof(float));
  }
  return features;
}

KERNEL_TEST("the encodings of the paper's example, ACGGA") {
  CHECK(encoded(backend, BranchKind::kDensity, "ACGGA") ==
        std::vector<float>{1, 1, 0, 1, 0, 1, 1, 0.5, 1, 0, 1, 1.0F / 3, 1, 0, 1, 0.5, 1, 1, 0, 0.4F});
  CHECK(encoded(backend, BranchKind::kMonomer, "ACGGA") ==
        std::vector<float>{1, 0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0, 0, 1, 0, 1, 0, 0, 0});
  std::vector<float> dimers(4 * 16);
  dimers[3] = dimers[16 + 14] = dimers[32 + 10] = dimers[48 + 8] = 1;
  CHECK(encoded(backend, BranchKind::kDimer, "ACGGA") == dimers);
  CHECK(encoded(backend, BranchKind::kDpp, "ACGGA").at(9 + 3) ==
        doctest::Approx(2.301689714));  // CG's deformability
}

DEVICE_TEST("density counts across the words of a long window") {
  CHECK(encoded(backend, BranchKind::kDensity, std::string(60, 'C') + std::string(80, 'T') + "C").back() ==
        61.0F / 141);
}

TEST_CASE("the published network has 150,089 parameters") {
  CHECK(CnnModel({}).parameter_table().size() == 150'089);
}

DEVICE_TEST("the whole network's gradients match finite differences") {
  constexpr int kBatch = 2;
  const Dataset data = planted_data(kBatch, 1, {11, 'A'});
  const Probe probe({data.shape});
  const CnnModel& model = probe.model();
  std::vector<float> parameters = model.weights().values;
  const DeviceDataset placed(backend, data);
  const DeviceArray<std::uint32_t> order(backend, all_rows(kBatch));
  Progress silent;
  const auto trainer =
      model.trainer({backend, silent, Precision::kFp32},
                    {parameters, placed.windows(), placed.labels(), order.data(), kBatch, 96});
  trainer->step({.dropout_key = 3});
  const std::vector<float> gradients = trainer->gradients();

  std::vector<double> plain_gradients(parameters.size());
  const auto loss = [&] {
    const PlainCnn plain{model.layout(), parameters, ElementType::kFloat32, 3, 96};
    double sum = 0;
    for (int i = 0; i < kBatch; ++i)
      sum += plain.add_gradients(data.windows[i], i, data.labels[i], 1.0 / kBatch, plain_gradients);
    return sum / kBatch;
  };
  CHECK(trainer->take_loss() / kBatch == doctest::Approx(loss()).epsilon(1e-6));
  CHECK(largest_difference(gradients, plain_gradients) < 1e-6);
  for (const auto& entry : model.parameter_table().entries()) {
    CAPTURE(entry.name);
    const auto array = std::span(gradients).subspan(entry.offset, entry.size);
    const std::size_t steepest =
        entry.offset +
        (std::ranges::max_element(array, {}, [](float g) { return std::abs(g); }) - array.begin());
    CHECK(gradients[steepest] / finite_difference(parameters[steepest], loss, 1e-6F) ==
          doctest::Approx(1).epsilon(1e-4));
  }
}

KERNEL_TEST("scoring matches plain loops, with any table of properties") {
  const Dataset data = planted_data(2, 1, {11, 'A'});
  Progress silent;
  for (const int properties : {2, 20}) {
    CnnDesign design{data.shape};
    design.properties = {std::vector<std::string>(properties), std::vector<float>(16 * properties)};
    Random random(properties);
    for (float& value : design.properties.values) value = random.uniform(-1, 1);
    const Probe probe(design);
    std::vector<float> scores(2);
    std::vector<float> confidences(8);
    probe.model()
        .predictor({backend, silent, Precision::kFp32}, 0)
        ->score_into(data.windows.span(), scores, confidences);
    const PlainCnn plain{probe.model().layout(), probe.model().weights().values};
    for (int i = 0; i < 8; ++i)
      CHECK(std::abs(confidences[i] - 1 / (1 + std::exp(-plain.branch_logit(i % 4, data.windows[i / 4])))) <
            1e-6);
  }
}

KERNEL_TEST("every path agrees with the CPU's plainest layers") {
  for (const PathResult& result : self_test(backend))
    CHECK_MESSAGE(result.passed(), result.path, ": ", result.error);
}

DEVICE_TEST("every path learns a planted signal, and repeats exactly") {
  const Dataset data = planted_data(300, 1);
  const Dataset unseen = planted_data(200, 2);
  Progress silent;
  for (const Scorer path : {Scorer::kAuto, Scorer::kLayers}) {
    const Compute compute{backend, silent, Precision::kMixed, path};
    const auto learner = make_cnn_learner({.network = {.epochs = 8}}, data, compute);
    const Fitted fitted = learner->fit(all_rows(data.size()), 1, silent);
    CHECK(fitted.epoch_losses.back() < fitted.epoch_losses.front() / 2);
    const std::vector<float> scores = fitted.model->predictor(compute, 0)->score(unseen.windows.span());
    int right = 0;
    for (std::size_t i = 0; i < scores.size(); ++i)
      right += (scores[i] > kCallThreshold) == (unseen.labels[i] == 1) ? 1 : 0;
    CHECK(right > 180);
    CHECK((learner->fit(all_rows(data.size()), 1, silent).model->store().serialize() ==
           fitted.model->store().serialize()));
    if (!backend.traits().is_gpu) break;
  }
}

TEST_CASE("the prior correction moves only the output bias, by the log of the class ratio") {
  const Dataset data = planted_data(80, 1);
  std::vector<std::uint32_t> rows = all_rows(data.size());
  std::erase_if(rows, [](std::uint32_t row) { return row % 2 == 1 && row > 20; });
  Progress silent;
  const auto fit = [&](NetworkOptions options) {
    options.epochs = 1;
    const auto learner = make_cnn_learner({.network = options}, data, {cpu_backend(), silent});
    return std::dynamic_pointer_cast<const CnnModel>(learner->fit(rows, 1, silent).model);
  };
  const auto corrected = fit({});
  const auto raw = fit({.prior = Prior::kData});
  std::vector<float> wanted = raw->weights().values;
  wanted[raw->output_bias()] += std::log(40.0F / 10);
  CHECK(largest_difference(corrected->weights().values, wanted) < 1e-6);

  // Fine-tuning that learns nothing must not correct twice.
  for (const auto& start : {corrected, raw}) {
    CHECK(largest_difference(fit({.init = start, .learning_rate = 1e-9})->weights().values, wanted) < 1e-6);
  }
}

}  // namespace
}  // namespace sixma
