// Kernels on whole activation tensors: encoding, dropout and the backward pass of ReLU.
#include <cstdint>

#include "kernels/cuda/elements.cuh"
#include "kernels/cuda/launch.cuh"
#include "kernels/cuda/layers.hpp"
#include "kernels/dropout_mask.hpp"

namespace sixma::gpu {
namespace {

// Values that move in one memory access.
template <class T, int Width>
struct alignas(sizeof(T) * Width) Packet {
  using Element = T;
  static constexpr int kWidth = Width;
  T values[Width];
};

// Calls `use` with the widest packet that fits runs of `run` values. `addresses` is all pointers ORed.
template <class Use>
void with_packet(ElementType type, std::size_t run, std::uintptr_t addresses, Use use) {
  const auto with_element = [&]<class T>(T /*element*/) {
    using Wide = Packet<T, 16 / sizeof(T)>;
    if (run % Wide::kWidth == 0 && addresses % sizeof(Wide) == 0) return use(Wide{});
    return use(Packet<T, 1>{});
  };
  if (type == ElementType::kBfloat16) return with_element(__nv_bfloat16{});
  if (type == ElementType::kFloat16) return with_element(__half{});
  return with_element(float{});
}

std::uintptr_t address(Tensor tensor) { return reinterpret_cast<std::uintptr_t>(tensor.data); }

// out: [sample][position][pitch]. One block a sample; it reads 16 bytes of bases for each 64 positions.
__global__ void encode(Batch batch, EncodingShape shape, const float* table, int pitch, Tensor out) {
  const int sample = blockIdx.x;
  const PackedWindow window = batch.windows[batch.row(sample)];
  const int values = shape.positions(batch.windows.length) * pitch;
  for (int i = threadIdx.x; i < values; i += kBlock) {
    const int channel = i % pitch;
    store(out, static_cast<std::size_t>(sample) * values + i,
          channel < shape.channels ? shape.feature(table, window, i / pitch, channel) : 0.0F);
  }
}

// y: [sample][unit]. One block a sample, one thread a packet.
template <class P>
__global__ void dropout(Batch batch, DropoutShape shape, P* y) {
  const std::uint32_t stream =
      dropout_stream(batch.step->dropout_key, batch.first_sample + blockIdx.x, shape.layer);
  const float scale = dropout_scale(shape.keep);
  const unsigned packets = shape.units / P::kWidth;
  y += std::size_t{blockIdx.x} * packets;
  for (unsigned i = threadIdx.x; i < packets; i += kBlock) {
    P packet = y[i];
#pragma unroll
    for (int k = 0; k < P::kWidth; ++k) {
      const bool kept = dropout_keeps(stream, i * P::kWidth + k, shape.keep);
      packet.values[k] = typename P::Element(kept ? static_cast<float>(packet.values[k]) * scale : 0.0F);
    }
    y[i] = packet;
  }
}

// y, dy: [packets]. One thread a packet.
template <class P>
__global__ void relu_backward(std::size_t packets, float scale, const P* y, P* dy) {
  const std::size_t i = global_thread();
  if (i >= packets) return;
  const P outputs = y[i];
  P gradients = dy[i];
#pragma unroll
  for (int k = 0; k < P::kWidth; ++k) {
    const bool passed = static_cast<float>(outputs.values[k]) > 0;
    gradients.values[k] =
        typename P::Element(passed ? static_cast<float>(gradients.values[k]) * scale : 0.0F);
  }
  dy[i] = gradients;
}

}  // namespace

void queue_encode(cudaStream_t stream, const Batch& batch, const EncodingShape& shape, const float* table,
                  int pitch, Tensor out) {
  launch(encode, block_for_each(batch.count), stream, batch, shape, table, pitch, out);
}

void queue_dropout(cudaStream_t stream, const Batch& batch, const DropoutShape& shape, Tensor y) {
  with_packet(y.type, shape.units, address(y), [&]<class P>(P /*packet*/) {
    launch(dropout<P>, block_for_each(batch.count), stream, batch, shape, static_cast<P*>(y.data));
  });
}

void queue_relu_backward(cudaStream_t stream, std::size_t count, float scale, Tensor y, Tensor dy) {
  with_packet(y.type, count, address(y) | address(dy), [&]<class P>(P /*packet*/) {
    const std::size_t packets = count / P::kWidth;
    launch(relu_backward<P>, thread_for_each(packets), stream, packets, scale, static_cast<const P*>(y.data),
           static_cast<P*>(dy.data));
  });
}

}  // namespace sixma::gpu
