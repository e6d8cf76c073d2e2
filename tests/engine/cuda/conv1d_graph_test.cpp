#include "engine/cuda/conv1d_graph.hpp"

#include <doctest/doctest.h>

namespace sixma::gpu {

TEST_CASE("cuDNN accepts the graph of every pass, shape and type") {
  const Conv1dShape layers[] = {{0, 4, 128, 5, 8, true},
                                {0, 9, 128, 5, 16, true},
                                {0, 90, 128, 5, 96, true},
                                {0, 128, 64, 3, 128, true},
                                {0, 64, 32, 3, 64, true},
                                {0, 64, 96, 1},
                                {0, 3, 5, 4},
                                {0, 89, 1, 1}};
  for (Conv1dShape shape : layers) {
    for (const int length : {7, 40, 41, 255}) {
      shape.length = length;
      CAPTURE(shape.in);
      CAPTURE(length);
      for (const auto type : {ElementType::kFloat32, ElementType::kBfloat16, ElementType::kFloat16}) {
        for (const auto pass : {ConvPass::kFusedForward, ConvPass::kBareForward, ConvPass::kBackwardData,
                                ConvPass::kBackwardFilter}) {
          for (const int count : {1, 16384}) CHECK_NOTHROW(conv1d_graph(pass, shape, type, count));
        }
      }
    }
  }
}

TEST_CASE("cuDNN's refusal of a graph comes with its reason") {
  CHECK_THROWS_WITH(conv1d_graph(ConvPass::kBareForward, {41, 4, 0, 5}, ElementType::kFloat32, 1),
                    doctest::Contains("CUDNN_STATUS_BAD_PARAM"));
}

}  // namespace sixma::gpu
