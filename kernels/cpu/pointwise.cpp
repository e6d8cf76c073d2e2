// Mostly plain loops: Highway compiles them for each instruction set, and the compiler vectorizes them.
#include "kernels/cpu/pointwise.hpp"

#include <algorithm>

#include "kernels/dropout_mask.hpp"
#include "kernels/scalar_math.hpp"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/pointwise.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sixma::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

void encode(const Batch& batch, const EncodingShape& shape, const float* table, int pitch,
            float* HWY_RESTRICT out) {
  const hn::CappedTag<float, 4> d;  // A plain copy would call memmove for each of these short rows.
  const int lanes = static_cast<int>(hn::Lanes(d));
  const EncodingShape local = shape;
  const int positions = local.positions(batch.windows.length);
  for (int sample = 0; sample < batch.count; ++sample) {
    const PackedWindow window = batch.windows[batch.row(sample)];
    int seen[4] = {};
    for (int p = 0; p < positions; ++p, out += pitch) {
      const float* row = local.row(table, window, p);
      const int copied = local.channels - (local.density ? 1 : 0);
      int channel = 0;
      for (; channel + lanes <= copied; channel += lanes)
        hn::StoreU(hn::LoadU(d, row + channel), d, out + channel);
      for (; channel < copied; ++channel) out[channel] = row[channel];
      if (local.density) out[copied] = static_cast<float>(++seen[window.base(p)]) / static_cast<float>(p + 1);
    }
  }
}

void dropout(const Batch& batch, const DropoutShape& shape, float* HWY_RESTRICT y) {
  const std::uint32_t keep = shape.keep;
  const auto units = static_cast<std::uint32_t>(shape.units);
  const float scale = dropout_scale(keep);
  for (int sample = 0; sample < batch.count; ++sample, y += units) {
    const std::uint32_t stream =
        dropout_stream(batch.step->dropout_key, batch.first_sample + sample, shape.layer);
    for (std::uint32_t unit = 0; unit < units; ++unit)
      y[unit] *= dropout_keeps(stream, unit, keep) ? scale : 0.0F;
  }
}

void relu_backward(std::size_t count, float scale, const float* y, float* HWY_RESTRICT dy) {
  for (std::size_t i = 0; i < count; ++i) dy[i] *= y[i] > 0 ? scale : 0.0F;
}

float dot(int size, const float* a, const float* b) {
  const hn::ScalableTag<float> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  auto even = hn::Zero(d);
  auto odd = hn::Zero(d);
  int i = 0;
  for (; i + 2 * lanes <= size; i += 2 * lanes) {
    even = hn::MulAdd(hn::LoadU(d, a + i), hn::LoadU(d, b + i), even);
    odd = hn::MulAdd(hn::LoadU(d, a + i + lanes), hn::LoadU(d, b + i + lanes), odd);
  }
  float sum = hn::GetLane(hn::SumOfLanes(d, hn::Add(even, odd)));
  for (; i < size; ++i) sum += a[i] * b[i];
  return sum;
}

void sigmoid_into(int size, const float* x, float* y) {
  const hn::ScalableTag<float> d;
  const int lanes = static_cast<int>(hn::Lanes(d));
  const auto one = hn::Set(d, 1.0F);
  const auto highest = hn::Set(d, 80.0F);  // Keeps results clear of denormal numbers.
  int i = 0;
  for (; i + lanes <= size; i += lanes) {
    const auto power = hn::Exp(d, hn::Min(hn::Neg(hn::LoadU(d, x + i)), highest));
    hn::StoreU(hn::Div(one, hn::Add(one, power)), d, y + i);
  }
  for (; i < size; ++i) y[i] = sigmoid(x[i]);
}

void scale_into(int size, float scale, const float* x, float* HWY_RESTRICT y) {
  for (int i = 0; i < size; ++i) y[i] = scale * x[i];
}

void add_scaled(int size, float scale, const float* x, float* HWY_RESTRICT y) {
  for (int i = 0; i < size; ++i) y[i] += scale * x[i];
}

void relu_of_sum(int size, std::span<const float* const> rows, float* y) {
  const auto add_from = [&](auto d, int i) HWY_ATTR {
    for (const int lanes = static_cast<int>(hn::Lanes(d)); i + lanes <= size; i += lanes) {
      auto sum = hn::Zero(d);
      for (const float* row : rows) sum = hn::Add(sum, hn::LoadU(d, row + i));
      hn::StoreU(hn::Max(hn::Zero(d), sum), d, y + i);
    }
    return i;
  };
  add_from(hn::CappedTag<float, 1>(), add_from(hn::ScalableTag<float>(), 0));
}

void adam(const AdamOperands& operands, std::size_t first) {
  const int size = static_cast<int>(std::min(kAdamBlock, operands.count - first));
  float gradients[kAdamBlock] = {};
  for (int part = 0; part < operands.parts; ++part) {
    add_scaled(size, 1, operands.gradients + part * operands.count + first, gradients);
  }
  const float rate = operands.step->rate;
  float* HWY_RESTRICT parameters = operands.parameters + first;
  float* HWY_RESTRICT means = operands.means + first;
  float* HWY_RESTRICT variances = operands.variances + first;
  for (int i = 0; i < size; ++i) {
    adam_update(gradients[i], rate, parameters[i], means[i], variances[i]);
    // A dead unit's moments decay into denormal numbers, which some CPUs take a hundred times longer over.
    means[i] = std::abs(means[i]) < 1e-30F ? 0.0F : means[i];
    variances[i] = variances[i] < 1e-30F ? 0.0F : variances[i];
  }
}

}  // namespace sixma::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sixma::cpu {

HWY_EXPORT(encode);
HWY_EXPORT(dropout);
HWY_EXPORT(relu_backward);
HWY_EXPORT(dot);
HWY_EXPORT(sigmoid_into);
HWY_EXPORT(scale_into);
HWY_EXPORT(add_scaled);
HWY_EXPORT(relu_of_sum);
HWY_EXPORT(adam);

void encode(const Batch& batch, const EncodingShape& shape, const float* table, int pitch, float* out) {
  HWY_DYNAMIC_DISPATCH(encode)(batch, shape, table, pitch, out);
}
void dropout(const Batch& batch, const DropoutShape& shape, float* y) {
  HWY_DYNAMIC_DISPATCH(dropout)(batch, shape, y);
}
void relu_backward(std::size_t count, float scale, const float* y, float* dy) {
  HWY_DYNAMIC_DISPATCH(relu_backward)(count, scale, y, dy);
}
void sigmoid_into(int size, const float* x, float* y) { HWY_DYNAMIC_DISPATCH(sigmoid_into)(size, x, y); }
float dot(int size, const float* a, const float* b) { return HWY_DYNAMIC_DISPATCH(dot)(size, a, b); }
void scale_into(int size, float scale, const float* x, float* y) {
  HWY_DYNAMIC_DISPATCH(scale_into)(size, scale, x, y);
}
void add_scaled(int size, float scale, const float* x, float* y) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(size, scale, x, y);
}
void relu_of_sum(int size, std::span<const float* const> rows, float* y) {
  HWY_DYNAMIC_DISPATCH(relu_of_sum)(size, rows, y);
}
void adam(const AdamOperands& operands, std::size_t first) { HWY_DYNAMIC_DISPATCH(adam)(operands, first); }

}  // namespace sixma::cpu
#endif
