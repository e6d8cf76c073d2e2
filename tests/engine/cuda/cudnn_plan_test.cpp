// cuDNN plans for a GPU that is only described to it, so each supported generation is tried here.
#include "engine/cuda/cudnn_plan.hpp"

#include <doctest/doctest.h>
#include <fmt/format.h>

#include "engine/cuda/conv1d_graph.hpp"

namespace sixma::gpu {
namespace {

struct Card {
  int capability;
  int multiprocessors;
  int shared_kibibytes;  // The most for one block.
};

constexpr Card kCards[] = {{75, 40, 64},   {80, 108, 163},  {86, 84, 99},  {89, 58, 99},
                           {90, 132, 227}, {100, 148, 227}, {120, 188, 99}};

Descriptor describe(const Card& card) {
  const std::string json = fmt::format(
      R"({{"deviceVer":{},"multiProcessorCount":{},"maxSharedMemoryPerBlockOptin":{},"warpSize":32,
      "maxSharedMemoryPerBlock":49152,"reservedSharedMemoryPerBlock":1024,"maxRegistersPerSM":65536,
      "maxCtasPerSM":16,"maxThreadsPerBlock":1024,"maxBlockSize":[1024,1024,64],"maxThreadsPerSM":1024,
      "regsPerBlock":65536,"totalGlobalMem":16000000000,"smClockRateKHz":1400000,"memClockRateKHz":1200000,
      "l2CacheSize":4194304,"maxGridSize":[2147483647,65535,65535],"pciDeviceId":0,"isTccDriver":0,
      "cudaDeviceId":0,"driverVer":13000,"supportCoopLaunch":1,"deviceName":"described"}})",
      10 * card.capability, card.multiprocessors, 1024 * card.shared_kibibytes);
  return Descriptor(CUDNN_BACKEND_DEVICEPROP_DESCRIPTOR)
      .set(CUDNN_ATTR_DEVICEPROP_JSON_REPRESENTATION, CUDNN_TYPE_CHAR, json.size(), json.data())
      .finalize();
}

// The fused forward pass may lack a plan, since the bare one can stand in for it.
void check_passes(const Descriptor& gpu, const Conv1dShape& shape, ElementType type, int count) {
  INFO(fmt::format("{} x {} x {} to {}, {} taps, type {}", count, shape.length, shape.in_pitch, shape.out,
                   shape.taps, static_cast<int>(type)));
  CHECK_NOTHROW(find_plan(conv1d_graph(ConvPass::kFusedForward, shape, type, count), type, gpu));
  for (const auto pass : {ConvPass::kBareForward, ConvPass::kBackwardData, ConvPass::kBackwardFilter}) {
    CAPTURE(pass);
    CHECK(find_plan(conv1d_graph(pass, shape, type, count), type, gpu).has_value());
  }
}

}  // namespace

TEST_CASE("cuDNN has an exact and repeatable plan for every pass on every card") {
  const Conv1dShape shapes[] = {{41, 4, 128, 5, 8, true},
                                {40, 9, 128, 5, 16, true},
                                {254, 90, 128, 5, 96, true},
                                {41, 128, 64, 3, 128, true},
                                {7, 64, 32, 3, 64, true},
                                {64, 32, 48, 1},
                                {9, 3, 5, 4}};
  for (const Card& card : kCards) {
    CAPTURE(card.capability);
    const Descriptor gpu = describe(card);
    for (const auto type : {ElementType::kFloat32, ElementType::kBfloat16, ElementType::kFloat16}) {
      if (type == ElementType::kBfloat16 && card.capability < 80) continue;
      for (const Conv1dShape& shape : shapes) {
        for (const int count : {1, 256, 16384}) check_passes(gpu, shape, type, count);
      }
    }
  }
}

TEST_CASE("cuDNN's refusal of a graph comes with its reason") {
  CHECK_THROWS_WITH(conv1d_graph(ConvPass::kBareForward, {41, 4, 0, 5}, ElementType::kFloat32, 1),
                    doctest::Contains("CUDNN_STATUS_BAD_PARAM"));
}

}  // namespace sixma::gpu
