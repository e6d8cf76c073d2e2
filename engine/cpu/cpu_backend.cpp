#include "engine/cpu/cpu_backend.hpp"

#include "engine/devices.hpp"

namespace sixma {

Backend& cpu_backend() {
  static CpuBackend backend;
  return backend;
}

}  // namespace sixma
