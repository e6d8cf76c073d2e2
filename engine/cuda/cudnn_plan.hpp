#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "engine/cuda/cudnn_descriptor.hpp"
#include "engine/cuda/device.hpp"

namespace sixma::gpu {

// The GPU as cuDNN's planner takes it.
Descriptor describe(Device& device);

// Compiles an operation graph on data of `type` with the first engine, in the heuristics' order, that is
// deterministic and loses no precision. Timing the engines instead would make results differ from run to run.
std::optional<Descriptor> find_plan(const Descriptor& graph, ElementType type, const Descriptor& gpu);

// A plan from find_plan, ready to run.
class CudnnPlan {
 public:
  CudnnPlan(Device& device, Descriptor plan);

  // addresses[i] is the tensor whose id is i.
  void execute(const std::vector<const void*>& addresses) const;

 private:
  Device* device_;
  Descriptor plan_;
  std::shared_ptr<void> workspace_;
};

}  // namespace sixma::gpu
