#pragma once

#include "engine/backend.hpp"

namespace sixma {

// Names a stretch of this thread's work for a profiler: an NVTX range on a GPU.
class Phase {
 public:
  Phase(Backend& backend, const char* name) : backend_(backend) { backend_.begin_phase(name); }
  Phase(const Phase&) = delete;
  Phase& operator=(const Phase&) = delete;
  ~Phase() { backend_.end_phase(); }

 private:
  Backend& backend_;
};

}  // namespace sixma
