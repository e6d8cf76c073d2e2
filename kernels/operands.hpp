// The shapes and views that kernels take. Pointers are in the memory of the device that runs the kernel.
#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/host_device.hpp"
#include "kernels/packed_window.hpp"

namespace sixma {

enum class ElementType { kFloat32, kBfloat16, kFloat16 };

constexpr std::size_t bytes_of(ElementType type) { return type == ElementType::kFloat32 ? 4 : 2; }

// Activations or their gradients: [sample][position][channel].
struct Tensor {
  void* data = nullptr;
  ElementType type = ElementType::kFloat32;
};

// Row-major fp32. A pitch above `columns` makes it some columns of a wider matrix.
struct Matrix {
  float* data = nullptr;
  int rows = 0;
  int columns = 0;
  int pitch = 0;

  SIXMA_HOST_DEVICE float& at(int row, int column) const {
    return data[static_cast<std::size_t>(row) * pitch + column];
  }
  Matrix column_range(int first, int count) const { return {data + first, rows, count, pitch}; }
};

// 'Same' padding and stride 1. Weights are [tap][in][out].
struct Conv1dShape {
  int length = 0;
  int in = 0;
  int out = 0;
  int taps = 0;
  int in_pitch = in;  // Stored input channels; those past `in` are zero.
  bool relu = false;  // Applied by the forward pass, after the bias.

  SIXMA_HOST_DEVICE int left_padding() const { return (taps - 1) / 2; }
  SIXMA_HOST_DEVICE int weight_count() const { return taps * in * out; }
};

// Weights are [in][out].
struct DenseShape {
  int in = 0;
  int out = 0;
};

// Each position gets the table row of the k-mer that starts there.
struct EncodingShape {
  int kmer = 1;  // 1 or 2
  int channels = 0;
  bool density = false;  // The last channel is PackedWindow::density, not the table's.

  SIXMA_HOST_DEVICE int positions(int window_length) const { return window_length - kmer + 1; }
  SIXMA_HOST_DEVICE const float* row(const float* table, PackedWindow window, int position) const {
    return table + (kmer == 1 ? window.base(position) : window.dimer(position)) * channels;
  }
  SIXMA_HOST_DEVICE float feature(const float* table, PackedWindow window, int position, int channel) const {
    return density && channel == channels - 1 ? window.density(position)
                                              : row(table, window, position)[channel];
  }
};

// What changes from one training step to the next. Kernels read it from memory, since a CUDA graph freezes
// their arguments.
struct Step {
  std::uint32_t first = 0;  // Where the batch starts in the epoch's order.
  std::uint32_t dropout_key = 0;
  float rate = 0;
};

// The samples of one pass: consecutive windows when scoring, a part of a step's batch when training.
struct Batch {
  WindowSpan windows;
  int count = 0;
  const std::uint8_t* labels =
      nullptr;  // One for each of `windows`. This and the rest are for training only.
  const std::uint32_t* order = nullptr;
  const Step* step = nullptr;
  int first_sample = 0;  // This part's place in the global batch.

  SIXMA_HOST_DEVICE std::size_t row(int sample) const {
    return order != nullptr ? order[step->first + first_sample + sample] : static_cast<std::size_t>(sample);
  }
};

struct DropoutShape {
  int units = 0;  // A sample's.
  std::uint32_t layer = 0;
  std::uint32_t keep = 0;
};

// One Adam update of `count` parameters. `gradients` is [parts][count], and the parts are summed in order.
struct AdamOperands {
  float* parameters = nullptr;
  float* means = nullptr;
  float* variances = nullptr;
  const float* gradients = nullptr;
  std::size_t count = 0;
  int parts = 1;
  const Step* step = nullptr;
};

}  // namespace sixma
