#include "engine/cuda/conv1d_graph.hpp"

namespace sixma::gpu {
namespace {

enum TensorId { kX, kFilter, kY, kBias, kSums, kBiasedSums };

// Memory is [outer][length][channels]. cuDNN wants images with their dimensions in NCHW order, so the height
// is 1 and only the strides say that channels come last.
Descriptor tensor(TensorId id, ElementType type, std::int64_t outer, std::int64_t length,
                  std::int64_t channels) {
  return Descriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR)
      .set(CUDNN_ATTR_TENSOR_UNIQUE_ID, {id})
      .set(CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, cudnn_type(type))
      .set(CUDNN_ATTR_TENSOR_DIMENSIONS, {outer, channels, 1, length})
      .set(CUDNN_ATTR_TENSOR_STRIDES, {length * channels, 1, length * channels, channels})
      .set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, {16})
      .set(CUDNN_ATTR_TENSOR_IS_VIRTUAL, CUDNN_TYPE_BOOLEAN, id >= kSums)
      .finalize();
}

// Each kind of convolution has its own names for the same attributes.
struct ConvAttributes {
  cudnnBackendDescriptorType_t kind;
  Descriptor::Attribute settings, x, filter, y, alpha, beta;
};

constexpr ConvAttributes kForward{CUDNN_BACKEND_OPERATION_CONVOLUTION_FORWARD_DESCRIPTOR,
                                  CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_CONV_DESC,
                                  CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_X,
                                  CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_W,
                                  CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_Y,
                                  CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_ALPHA,
                                  CUDNN_ATTR_OPERATION_CONVOLUTION_FORWARD_BETA};
constexpr ConvAttributes kBackwardData{CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_DATA_DESCRIPTOR,
                                       CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_CONV_DESC,
                                       CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DX,
                                       CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_W,
                                       CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_DY,
                                       CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_ALPHA,
                                       CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_DATA_BETA};
constexpr ConvAttributes kBackwardFilter{CUDNN_BACKEND_OPERATION_CONVOLUTION_BACKWARD_FILTER_DESCRIPTOR,
                                         CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_CONV_DESC,
                                         CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_X,
                                         CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DW,
                                         CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_DY,
                                         CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_ALPHA,
                                         CUDNN_ATTR_OPERATION_CONVOLUTION_BWD_FILTER_BETA};

Descriptor same_padding(const Conv1dShape& shape) {
  return Descriptor(CUDNN_BACKEND_CONVOLUTION_DESCRIPTOR)
      .set(CUDNN_ATTR_CONVOLUTION_COMP_TYPE, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT)
      .set(CUDNN_ATTR_CONVOLUTION_CONV_MODE, CUDNN_TYPE_CONVOLUTION_MODE, CUDNN_CROSS_CORRELATION)
      .set(CUDNN_ATTR_CONVOLUTION_SPATIAL_DIMS, {2})
      .set(CUDNN_ATTR_CONVOLUTION_DILATIONS, {1, 1})
      .set(CUDNN_ATTR_CONVOLUTION_FILTER_STRIDES, {1, 1})
      .set(CUDNN_ATTR_CONVOLUTION_PRE_PADDINGS, {0, shape.left_padding()})
      .set(CUDNN_ATTR_CONVOLUTION_POST_PADDINGS, {0, shape.taps - 1 - shape.left_padding()})
      .finalize();
}

Descriptor pointwise(cudnnPointwiseMode_t mode, const std::vector<Descriptor>& inputs,
                     const Descriptor& output) {
  Descriptor function(CUDNN_BACKEND_POINTWISE_DESCRIPTOR);
  function.set(CUDNN_ATTR_POINTWISE_MODE, CUDNN_TYPE_POINTWISE_MODE, mode)
      .set(CUDNN_ATTR_POINTWISE_MATH_PREC, CUDNN_TYPE_DATA_TYPE, CUDNN_DATA_FLOAT)
      .finalize();
  Descriptor operation(CUDNN_BACKEND_OPERATION_POINTWISE_DESCRIPTOR);
  operation.link(CUDNN_ATTR_OPERATION_POINTWISE_PW_DESCRIPTOR, {function})
      .link(CUDNN_ATTR_OPERATION_POINTWISE_XDESC, {inputs.front()});
  if (inputs.size() > 1) operation.link(CUDNN_ATTR_OPERATION_POINTWISE_BDESC, {inputs.back()});
  return operation.link(CUDNN_ATTR_OPERATION_POINTWISE_YDESC, {output}).finalize();
}

std::vector<Descriptor> operations(ConvPass pass, const Conv1dShape& shape, ElementType type, int count) {
  const auto convolution = [&](const ConvAttributes& names, const Descriptor& y) {
    return Descriptor(names.kind)
        .link(names.settings, {same_padding(shape)})
        .link(names.x, {tensor(kX, type, count, shape.length, shape.in_pitch)})
        .link(names.filter, {tensor(kFilter, type, shape.out, shape.taps, shape.in_pitch)})
        .link(names.y, {y})
        .set(names.alpha, CUDNN_TYPE_FLOAT, 1.0F)
        .set(names.beta, CUDNN_TYPE_FLOAT, 0.0F)
        .finalize();
  };
  const Descriptor y = tensor(kY, type, count, shape.length, shape.out);
  if (pass == ConvPass::kBareForward) return {convolution(kForward, y)};
  if (pass == ConvPass::kBackwardData) return {convolution(kBackwardData, y)};
  if (pass == ConvPass::kBackwardFilter) return {convolution(kBackwardFilter, y)};

  const Descriptor bias = tensor(kBias, type, 1, 1, shape.out);
  const Descriptor sums = tensor(kSums, ElementType::kFloat32, count, shape.length, shape.out);
  if (!shape.relu) return {convolution(kForward, sums), pointwise(CUDNN_POINTWISE_ADD, {sums, bias}, y)};
  const Descriptor biased = tensor(kBiasedSums, ElementType::kFloat32, count, shape.length, shape.out);
  return {convolution(kForward, sums), pointwise(CUDNN_POINTWISE_ADD, {sums, bias}, biased),
          pointwise(CUDNN_POINTWISE_RELU_FWD, {biased}, y)};
}

}  // namespace

Descriptor conv1d_graph(ConvPass pass, const Conv1dShape& shape, ElementType type, int count) {
  return Descriptor(CUDNN_BACKEND_OPERATIONGRAPH_DESCRIPTOR)
      .link(CUDNN_ATTR_OPERATIONGRAPH_OPS, operations(pass, shape, type, count))
      .finalize();
}

}  // namespace sixma::gpu
