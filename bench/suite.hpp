// What the benchmarks share. They use trained weights, since the CPU's speed depends on how many units are
// zero.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "bench/roofline.hpp"
#include "data/dataset.hpp"
#include "engine/device_array.hpp"
#include "model/cnn/cnn_model.hpp"
#include "model/training/device_dataset.hpp"

namespace sixma::bench {

// One device, with the bundled model and random windows on it.
struct Workbench {
  Workbench(std::string device_name, Backend& device);

  Compute compute(Scorer scorer) { return {backend, silent, Precision::kMixed, scorer}; }
  TrainerSetup trainer_setup(std::span<const float> start, int batch) const;

  std::string name;
  Backend& backend;
  Progress silent;
  std::shared_ptr<const CnnModel> model;
  Dataset data;
  DeviceArray<float> parameters;
  DeviceDataset placed;
  DeviceArray<std::uint32_t> order;
};

struct Work {
  std::function<void()> run;
  Demand demand{};  // Left empty, no share of the roofline is reported.
};

// Registers device/name. `prepare` runs untimed, and gives work that handles `windows` windows. FLOP/s counts
// the products of a dense implementation, skipped or not, so that devices and peers compare.
void add(Workbench& bench, const std::string& name, double windows, double flop_per_window,
         std::function<Work()> prepare);

inline double flop_of(const Conv1dShape& shape) { return 2.0 * shape.length * shape.weight_count(); }
double flop_of(const std::vector<BranchLayout>& branches);

// A model on one path, with the FLOP of a window's forward pass.
struct Subject {
  std::shared_ptr<const NeuralModel> model;
  double flop = 0;
  Scorer scorer = Scorer::kAuto;
};

void add_training(Workbench& bench, const std::string& name, const Subject& subject, int batch);
void add_scoring(Workbench& bench, const std::string& name, const Subject& subject);

void add_layers(Workbench& bench);
void add_attention(Workbench& bench);
void add_steps(Workbench& bench);

}  // namespace sixma::bench
