// The one definition of which units dropout keeps. It depends on the seed, the step, the sample's place in
// the global batch, the layer and the unit, and not on the device, the path or the threads.
#pragma once

#include <cstdint>

#include "kernels/host_device.hpp"

namespace sixma {

// A unit is kept with probability keep / kKeepAll.
inline constexpr std::uint32_t kKeepAll = 128;

SIXMA_HOST_DEVICE constexpr std::uint32_t mix_bits(std::uint32_t x) {
  x = (x ^ x >> 16) * 0x7feb352dU;
  x = (x ^ x >> 15) * 0x846ca68bU;
  return x ^ x >> 16;
}

SIXMA_HOST_DEVICE constexpr std::uint32_t dropout_key(std::uint64_t seed, std::uint32_t step) {
  return mix_bits(
      mix_bits(mix_bits(static_cast<std::uint32_t>(seed >> 32)) + static_cast<std::uint32_t>(seed)) + step);
}

// Layers are numbered below 256.
SIXMA_HOST_DEVICE constexpr std::uint32_t dropout_stream(std::uint32_t key, std::uint32_t sample,
                                                         std::uint32_t layer) {
  return mix_bits(key + sample * 256 + layer);
}

// Four 7-bit draws, one a byte.
SIXMA_HOST_DEVICE constexpr std::uint32_t dropout_draws(std::uint32_t stream, std::uint32_t word) {
  return mix_bits(stream + word * 0x9e3779b9U) & 0x7f7f7f7fU;
}

// `unit` is position * channels + channel. Of each 16 units, word q serves 2q, 2q + 1, 2q + 8 and 2q + 9:
// the four that one thread holds after a tensor-core product.
SIXMA_HOST_DEVICE constexpr bool dropout_keeps(std::uint32_t stream, std::uint32_t unit, std::uint32_t keep) {
  const std::uint32_t word = unit / 16 * 4 + unit % 8 / 2;
  const std::uint32_t byte = unit / 8 % 2 * 2 + unit % 2;
  return (dropout_draws(stream, word) >> 8 * byte & 0xffU) + keep >= kKeepAll;
}

SIXMA_HOST_DEVICE constexpr float dropout_scale(std::uint32_t keep) {
  return static_cast<float>(kKeepAll) / static_cast<float>(keep);
}

}  // namespace sixma
