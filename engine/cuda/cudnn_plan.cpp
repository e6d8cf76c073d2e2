#include "engine/cuda/cudnn_plan.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

namespace sixma::gpu {
namespace {

bool is_harmless(cudnnBackendNumericalNote_t note, ElementType type) {
  switch (note) {
    case CUDNN_NUMERICAL_NOTE_NONDETERMINISTIC:
    case CUDNN_NUMERICAL_NOTE_DOWN_CONVERT_INPUTS:
    case CUDNN_NUMERICAL_NOTE_REDUCED_PRECISION_REDUCTION:
    case CUDNN_NUMERICAL_NOTE_FFT:  // Accurate, but far slower at our sizes than the heuristics think.
      return false;
    case CUDNN_NUMERICAL_NOTE_TENSOR_CORE:  // On fp32 data it means TF32.
      return type != ElementType::kFloat32;
    default:
      return true;
  }
}

bool is_acceptable(const Descriptor& config, ElementType type) {
  const Descriptor engine =
      config.read(CUDNN_ATTR_ENGINECFG_ENGINE, CUDNN_BACKEND_ENGINE_DESCRIPTOR, 1).at(0);
  std::array<cudnnBackendNumericalNote_t, CUDNN_NUMERICAL_NOTE_TYPE_COUNT> notes{};
  const std::int64_t count =
      engine.read(CUDNN_ATTR_ENGINE_NUMERICAL_NOTE, CUDNN_TYPE_NUMERICAL_NOTE, notes.size(), notes.data());
  return std::all_of(notes.begin(), notes.begin() + std::min(count, std::ssize(notes)),
                     [&](auto note) { return is_harmless(note, type); });
}

std::vector<Descriptor> suggested_configs(const Descriptor& graph, const Descriptor& gpu,
                                          cudnnBackendHeurMode_t mode) {
  Descriptor heuristics(CUDNN_BACKEND_ENGINEHEUR_DESCRIPTOR);
  heuristics.link(CUDNN_ATTR_ENGINEHEUR_OPERATION_GRAPH, {graph})
      .link(CUDNN_ATTR_ENGINEHEUR_DEVICEPROP, {gpu})
      .set(CUDNN_ATTR_ENGINEHEUR_MODE, CUDNN_TYPE_HEUR_MODE, mode);
  if (!heuristics.try_finalize()) return {};
  const std::int64_t count =
      heuristics.read(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_TYPE_BACKEND_DESCRIPTOR, 0, nullptr);
  if (count == 0) return {};
  return heuristics.read(CUDNN_ATTR_ENGINEHEUR_RESULTS, CUDNN_BACKEND_ENGINECFG_DESCRIPTOR, count);
}

}  // namespace

Descriptor describe(Device& device) {
  return Descriptor(CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR)
      .set(CUDNN_ATTR_DEVICEPROP_HANDLE, CUDNN_TYPE_HANDLE, device.cudnn())
      .finalize();
}

std::optional<Descriptor> find_plan(const Descriptor& graph, ElementType type, const Descriptor& gpu) {
  for (const cudnnBackendHeurMode_t mode : {CUDNN_HEUR_MODE_A, CUDNN_HEUR_MODE_FALLBACK}) {
    for (const Descriptor& config : suggested_configs(graph, gpu, mode)) {
      if (!is_acceptable(config, type)) continue;
      Descriptor plan(CUDNN_BACKEND_EXECUTION_PLAN_DESCRIPTOR);
      plan.link(CUDNN_ATTR_EXECUTION_PLAN_ENGINE_CONFIG, {config})
          .link(CUDNN_ATTR_EXECUTION_PLAN_DEVICEPROP, {gpu});
      if (plan.try_finalize()) return plan;
    }
  }
  return std::nullopt;
}

CudnnPlan::CudnnPlan(Device& device, Descriptor plan) : device_(&device), plan_(std::move(plan)) {
  std::int64_t bytes = 0;
  plan_.read(CUDNN_ATTR_EXECUTION_PLAN_WORKSPACE_SIZE, CUDNN_TYPE_INT64, 1, &bytes);
  workspace_ = device.workspace(bytes);
}

void CudnnPlan::execute(const std::vector<const void*>& addresses) const {
  std::vector<std::int64_t> ids(addresses.size());
  std::iota(ids.begin(), ids.end(), 0);
  Descriptor pack(CUDNN_BACKEND_VARIANT_PACK_DESCRIPTOR);
  pack.set(CUDNN_ATTR_VARIANT_PACK_UNIQUE_IDS, ids)
      .set(CUDNN_ATTR_VARIANT_PACK_DATA_POINTERS, CUDNN_TYPE_VOID_PTR, addresses.size(),
           static_cast<const void*>(addresses.data()))
      .set(CUDNN_ATTR_VARIANT_PACK_WORKSPACE, CUDNN_TYPE_VOID_PTR, workspace_.get())
      .finalize();
  check(cudnnBackendExecute(device_->cudnn(), plan_.get(), pack.get()), "run a convolution");
}

}  // namespace sixma::gpu
