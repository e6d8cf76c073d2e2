#include "model/cnn/probe.hpp"

#include <cmath>
#include <limits>

#include "engine/device_array.hpp"
#include "engine/devices.hpp"
#include "engine/random.hpp"
#include "kernels/dropout_mask.hpp"
#include "model/cnn/cnn_predictor.hpp"
#include "model/dataset/splits.hpp"
#include "model/training/device_dataset.hpp"

namespace sixma {
namespace {

constexpr int kWindows = 32;

// The noise makes every bias matter.
Weights noisy_weights(const CnnDesign& design) {
  Weights weights{CnnModel(design).initial_values(1)};
  Random random(2);
  for (float& value : weights.values) value += random.uniform(-0.02F, 0.02F);
  return weights;
}

// Unlike std::max, it does not lose a NaN.
double worse(double worst, double error) {
  return std::isnan(error) ? std::numeric_limits<double>::infinity() : std::max(worst, error);
}

double relative_error(const std::vector<float>& found, const std::vector<float>& wanted) {
  double error = 0;
  double size = 0;
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    error += std::pow(found[i] - wanted[i], 2);
    size += std::pow(wanted[i], 2);
  }
  return std::sqrt(error / size);
}

}  // namespace

Probe::Probe(const CnnDesign& design) : model_(design, noisy_weights(design)), windows_(design.shape.length) {
  Random random(3);
  while (windows_.size() < kWindows)
    windows_.try_append(random_letters(random, design.shape.length, kBaseLetters));
  Progress silent;
  const Compute reference{cpu_backend(), silent, Precision::kFp32, Scorer::kLayers};
  wanted_outputs_ = outputs(*model_.predictor(reference, kWindows));
  wanted_step_ = step_results(cpu_backend(),
                              [&](const TrainerSetup& setup) { return model_.trainer(reference, setup); });
}

std::vector<float> Probe::outputs(Predictor& predictor) const {
  std::vector<float> values(kWindows * (1 + model_.design().branches.size()));
  predictor.score_into(windows_.span(), std::span(values).first(kWindows),
                       std::span(values).subspan(kWindows));
  return values;
}

double Probe::score_error(Predictor& predictor) const {
  const std::vector<float> found = outputs(predictor);
  double worst = 0;
  for (std::size_t i = 0; i < found.size(); ++i)
    worst = worse(worst, std::abs(found[i] - wanted_outputs_[i]));
  return worst;
}

// Most labels are alike, so that no gradient is a near-zero difference of large terms.
std::vector<std::vector<float>> Probe::step_results(Backend& backend,
                                                    const TrainerMaker& make_trainer) const {
  std::vector<std::uint8_t> host_labels(kWindows, 1);
  for (int i = 0; i < kWindows; i += 8) host_labels[i] = 0;
  std::vector<std::uint32_t> host_order = all_rows(kWindows);
  Random(4).shuffle(host_order);
  const DeviceDataset placed(backend, {model_.shape(), windows_, host_labels});
  const DeviceArray<std::uint32_t> order(backend, host_order);
  const std::vector<float>& start = model_.weights().values;
  const auto trainer =
      make_trainer({start, placed.windows(), placed.labels(), order.data(), kWindows - 1, 96});
  trainer->step({.first = 1, .dropout_key = dropout_key(5, 0), .rate = 1e-3F});

  const std::vector<float> gradients = trainer->gradients();
  const std::vector<float> moved = trainer->parameters();
  std::vector<std::vector<float>> results{{static_cast<float>(trainer->take_loss())}};
  for (const auto& entry : model_.parameter_table().entries()) {
    double descent = 0;  // Adam's first update is a sign, which rounding flips where the gradient is tiny.
    for (std::size_t i = entry.offset; i < entry.offset + entry.size; ++i)
      descent += (start[i] - moved[i]) * gradients[i];
    results.push_back({static_cast<float>(descent)});
    results.emplace_back(gradients.begin() + entry.offset, gradients.begin() + entry.offset + entry.size);
  }
  return results;
}

double Probe::gradient_error(Backend& backend, const TrainerMaker& make_trainer) const {
  const auto found = step_results(backend, make_trainer);
  double worst = 0;
  for (std::size_t i = 0; i < found.size(); ++i)
    worst = worse(worst, relative_error(found[i], wanted_step_[i]));
  return worst;
}

double Probe::fused_score_error(Backend& backend) const {
  return score_error(*make_fused_predictor(model_, backend,
                                           backend.fused_branches(model_.layout(), model_.weights().values)));
}

double Probe::fused_gradient_error(Backend& backend) const {
  return gradient_error(
      backend, [&](const TrainerSetup& setup) { return backend.fused_trainer(model_.layout(), setup); });
}

}  // namespace sixma
