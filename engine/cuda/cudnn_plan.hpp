#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "engine/cuda/cudnn_descriptor.hpp"
#include "engine/cuda/device.hpp"

namespace sixma::gpu {

// Which engines may run a graph. None that is nondeterministic or rounds its inputs ever may.
struct EngineRules {
  bool tensor_cores = false;  // On fp32 data they mean TF32.
  bool last_resort = false;  // Admits FFTs, which are slow at our sizes, and partial sums in the data's type.
};

// An operation graph, compiled for one GPU.
class CudnnPlan {
 public:
  // The first engine, in the heuristics' order, that obeys the rules and builds. Timing them instead would
  // make results differ from run to run.
  static std::optional<CudnnPlan> find(Device& device, const Descriptor& graph, EngineRules rules);

  // addresses[i] is the tensor whose id is i.
  void execute(const std::vector<const void*>& addresses) const;

 private:
  CudnnPlan(Device& device, Descriptor plan);

  Device* device_;
  Descriptor plan_;
  std::shared_ptr<void> workspace_;
};

}  // namespace sixma::gpu
