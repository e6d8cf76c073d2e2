#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include <cstdio>
#include <optional>

#include "bench/suite.hpp"
#include "engine/devices.hpp"
#include "engine/random.hpp"
#include "model/dataset/splits.hpp"
#include "model/model_file.hpp"

namespace sixma::bench {
namespace {

Dataset random_data(std::size_t count) {
  Random random(1);
  Dataset data;
  while (data.size() < count) {
    std::string letters = random_letters(random, data.shape.length);
    letters[data.shape.flank()] = data.shape.centre;
    data.windows.try_append(letters);
    data.labels.push_back(random.below(2));
  }
  return data;
}

std::unique_ptr<Backend> first_gpu() {
  try {
    return open_cuda_backend(0);
  } catch (const std::runtime_error& error) {
    std::fprintf(stderr, "Skipping the GPU: %s\n", error.what());
    return nullptr;
  }
}

void run_all() {
  const std::unique_ptr<Backend> gpu = first_gpu();
  std::optional<Workbench> benches[2];
  benches[0].emplace("cpu", cpu_backend());
  if (gpu) benches[1].emplace("cuda", *gpu);
  for (auto& bench : benches) {
    if (!bench) continue;
    benchmark::AddCustomContext(bench->name, bench->backend.name());
    add_layers(*bench);
    add_steps(*bench);
    add_attention(*bench);
  }
  benchmark::AddCustomContext(
      "one core",
      fmt::format("{:.0f} GFLOP/s; {:.0f} GB/s over 4 MB, {:.0f} over 400 MB", peak_cpu_flops() / 1e9,
                  peak_cpu_bandwidth(4e6) / 1e9, peak_cpu_bandwidth(4e8) / 1e9));
  benchmark::RunSpecifiedBenchmarks();
  benchmark::ClearRegisteredBenchmarks();
}

}  // namespace

Workbench::Workbench(std::string device_name, Backend& device)
    : name(std::move(device_name)),
      backend(device),
      model(std::dynamic_pointer_cast<const CnnModel>(open_model("rice").model)),
      data(random_data(device.traits().is_gpu ? 1 << 22 : 1 << 15)),
      parameters(device, model->weights().values),
      placed(device, data),
      order(device, all_rows(data.size())) {}

TrainerSetup Workbench::trainer_setup(std::span<const float> start, int batch) const {
  return {start, placed.windows(), placed.labels(), order.data(), batch, 96};
}

void add(Workbench& bench, const std::string& name, double windows, double flop_per_window,
         std::function<Work()> prepare) {
  const auto measure = [=, &bench, prepare = std::move(prepare)](benchmark::State& state) {
    const Work work = prepare();
    for (int i = 0; i < 2; ++i) work.run();  // On a GPU these plan the work and capture it.
    // A GPU queues work, so it is given several rounds between waits.
    const bool is_gpu = bench.backend.traits().is_gpu;
    const int rounds = is_gpu ? 16 : 1;
    bench.backend.synchronize();
    while (state.KeepRunningBatch(rounds)) {
      for (int i = 0; i < rounds; ++i) work.run();
      bench.backend.synchronize();
    }
    constexpr auto kRate = benchmark::Counter::kIsIterationInvariantRate;
    if (windows > 0) state.counters["windows/s"] = {windows, kRate};
    if (flop_per_window > 0) state.counters["FLOP/s"] = {windows * flop_per_window, kRate};
    const double least = is_gpu ? least_gpu_seconds(work.demand) : least_cpu_seconds(work.demand);
    if (least > 0) state.counters["roofline%"] = {100 * least, kRate};
  };
  benchmark::RegisterBenchmark((bench.name + "/" + name).c_str(), measure)
      ->UseRealTime()
      ->Unit(benchmark::kMicrosecond);
}

}  // namespace sixma::bench

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  sixma::bench::run_all();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
