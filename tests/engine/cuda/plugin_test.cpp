// The real plug-in, with the real CUDA runtime inside it.
#include <dlfcn.h>
#include <doctest/doctest.h>

#include <memory>
#include <string>

#include "engine/backend.hpp"

namespace sixma {
namespace {

std::string refusal(int interface, int ordinal) {
  void* plugin = dlopen(SIXMA_CUDA_PLUGIN, RTLD_NOW | RTLD_LOCAL);
  REQUIRE_MESSAGE(plugin != nullptr, std::string(dlerror()));
  const auto entry = reinterpret_cast<CudaEntry>(dlsym(plugin, kCudaEntryName));
  REQUIRE((entry != nullptr));
  std::string reason;
  CHECK(std::unique_ptr<Backend>(entry(interface, ordinal, &reason)) == nullptr);
  return reason;
}

}  // namespace

TEST_CASE("the plug-in loads anywhere, and says why it has no such GPU") {
  const std::string reason = refusal(kBackendInterface, 9999);
  CAPTURE(reason);
  if (dlopen("libcuda.so.1", RTLD_LAZY | RTLD_LOCAL) == nullptr) {
    CHECK(reason == "no NVIDIA driver is installed on this machine");
  } else {
    CHECK((reason.find("GPU") != std::string::npos || reason.find("driver") != std::string::npos));
  }
}

TEST_CASE("the plug-in refuses a program of another version") {
  CHECK(refusal(kBackendInterface + 1, 0).find("another version") != std::string::npos);
}

}  // namespace sixma
