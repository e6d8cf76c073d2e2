#include "kernels/cpu/lstm.hpp"

#include <algorithm>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/lstm.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace sixma::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Tag = hn::CappedTag<float, kPanelUnits>;
using Vector = hn::Vec<Tag>;

constexpr Tag kTag;
constexpr int kLanes = hn::MaxLanes(kTag);
constexpr int kGates = BiLstmShape::kGates;
constexpr int kBases = BiLstmShape::kBases;
// As many as the registers hold: AVX-512 and NEON have 32, and AVX2 has 16.
constexpr int kTileRows = HWY_ARCH_ARM || kLanes == 16 ? 4 : 2;

// Some rows of a product, held in registers: one vector from each quarter of a panel's row.
template <int Rows>
struct Tile {
  Vector sums[Rows][kGates];

  HWY_INLINE void load(int row, const float* from) {
    for (int v = 0; v < kGates; ++v) sums[row][v] = hn::LoadU(kTag, from + v * kPanelUnits);
  }
  HWY_INLINE void store(int row, float* to) const {
    for (int v = 0; v < kGates; ++v) hn::StoreU(sums[row][v], kTag, to + v * kPanelUnits);
  }

  // Adds a * panel, where a's element (row, k) is a[row * row_step + k * depth_step].
  HWY_INLINE void add_product(const float* a, int row_step, int depth_step, const float* panel, int depth) {
    for (int k = 0; k < depth; ++k, a += depth_step, panel += kPanel) {
      Vector b[kGates];
      for (int v = 0; v < kGates; ++v) b[v] = hn::LoadU(kTag, panel + v * kPanelUnits);
      for (int row = 0; row < Rows; ++row) {
        const Vector value = hn::Set(kTag, a[row * row_step]);
        for (int v = 0; v < kGates; ++v) sums[row][v] = hn::MulAdd(value, b[v], sums[row][v]);
      }
    }
  }
};

HWY_INLINE Vector one() { return hn::Set(kTag, 1.0F); }

// Past the limit it is 0 or 1 to all purposes, and products of gates would become denormal.
HWY_INLINE Vector logistic(Vector x) {
  const Vector limit = hn::Set(kTag, 20.0F);
  return hn::Div(one(), hn::Add(one(), hn::Exp(kTag, hn::Clamp(hn::Neg(x), hn::Neg(limit), limit))));
}

HWY_INLINE Vector squash(Vector x) { return hn::MulSub(hn::Set(kTag, 2.0F), logistic(hn::Add(x, x)), one()); }

// Where things lie at one step of a pass. A row is a position and a sample.
struct Place {
  Place(const LstmPass& pass, int step)
      : hidden(pass.shape.hidden),
        rows(pass.shape.length * pass.count),
        row((pass.reverse ? pass.shape.length - 1 - step : step) * pass.count),
        back(pass.reverse ? pass.count : -pass.count),
        first(step == 0) {}

  // In panels of gates with `height` rows.
  static int gate(int unit, int row, int height) {
    return (unit / kPanelUnits * height + row) * kPanel + unit % kPanelUnits;
  }
  int weight(int unit, int weight_row) const { return gate(unit, weight_row, kBases + hidden); }
  int pitch() const { return 2 * hidden; }

  int hidden;
  int rows;
  int row;   // Of the first sample.
  int back;  // From a row to that of the step before.
  bool first;
};

template <int Rows>
HWY_INLINE void forward_tile(const LstmPass& pass, const Place& at, int sample, int unit) {
  const int row = at.row + sample;
  Tile<Rows> tile;
  for (int r = 0; r < Rows; ++r) tile.load(r, pass.weights + at.weight(unit, pass.bases[row + r]));
  if (!at.first) {
    tile.add_product(pass.states + (row + at.back) * at.pitch(), at.pitch(), 1,
                     pass.weights + at.weight(unit, kBases), at.hidden);
  }
  const bool keep = pass.gates != nullptr;
  HWY_UNROLL(4)
  for (int r = 0; r < Rows; ++r) {
    auto& [input, forget, candidate, output] = tile.sums[r];
    input = logistic(input);
    forget = logistic(forget);
    candidate = squash(candidate);
    output = logistic(output);
    float* cell = pass.cells + ((keep ? row : sample) + r) * at.hidden + unit;
    const Vector before =
        at.first ? hn::Zero(kTag) : hn::LoadU(kTag, keep ? cell + at.back * at.hidden : cell);
    const Vector now = hn::MulAdd(forget, before, hn::Mul(input, candidate));
    hn::StoreU(now, kTag, cell);
    hn::StoreU(hn::Mul(output, squash(now)), kTag, pass.states + (row + r) * at.pitch() + unit);
    if (keep) tile.store(r, pass.gates + Place::gate(unit, row + r, at.rows));
  }
}

// A panel of weights stays in the L1 cache while it meets every sample.
void lstm_forward(const LstmPass& pass) {
  for (int step = 0; step < pass.shape.length; ++step) {
    const Place at(pass, step);
    for (int unit = 0; unit < at.hidden; unit += kLanes) {
      int sample = 0;
      for (; sample + kTileRows <= pass.count; sample += kTileRows)
        forward_tile<kTileRows>(pass, at, sample, unit);
      for (; sample < pass.count; ++sample) forward_tile<1>(pass, at, sample, unit);
    }
  }
}

// From the gradients at one step's states and cells to those before its gates' activations.
HWY_INLINE void gate_gradients(const LstmPass& pass, const LstmGradients& gradients, const Place& at,
                               int sample, int unit) {
  const int row = at.row + sample;
  float* gates = pass.gates + Place::gate(unit, row, at.rows);
  Tile<1> tile;
  tile.load(0, gates);
  const auto [input, forget, candidate, output] = tile.sums[0];
  const float* cell = pass.cells + row * at.hidden + unit;
  const Vector before = at.first ? hn::Zero(kTag) : hn::LoadU(kTag, cell + at.back * at.hidden);
  const Vector squashed = squash(hn::LoadU(kTag, cell));

  float* carried_state = gradients.carried + sample * at.hidden + unit;
  float* carried_cell = carried_state + pass.count * at.hidden;
  const Vector dstate =
      hn::Add(hn::LoadU(kTag, carried_state), hn::LoadU(kTag, gradients.states + row * at.pitch() + unit));
  const Vector dcell = hn::MulAdd(hn::Mul(dstate, output), hn::NegMulAdd(squashed, squashed, one()),
                                  hn::LoadU(kTag, carried_cell));
  hn::StoreU(hn::Zero(kTag), kTag, carried_state);
  hn::StoreU(hn::Mul(dcell, forget), kTag, carried_cell);

  tile.sums[0][0] = hn::Mul(hn::Mul(dcell, candidate), hn::NegMulAdd(input, input, input));
  tile.sums[0][1] = hn::Mul(hn::Mul(dcell, before), hn::NegMulAdd(forget, forget, forget));
  tile.sums[0][2] = hn::Mul(hn::Mul(dcell, input), hn::NegMulAdd(candidate, candidate, one()));
  tile.sums[0][3] = hn::Mul(hn::Mul(dstate, squashed), hn::NegMulAdd(output, output, output));
  tile.store(0, gates);

  float* base_row = gradients.weights + at.weight(unit, pass.bases[row]);
  for (int v = 0; v < kGates; ++v, base_row += kPanelUnits)
    hn::StoreU(hn::Add(hn::LoadU(kTag, base_row), tile.sums[0][v]), kTag, base_row);
}

// c += a * panel, for `Rows` rows; `a` is as in Tile::add_product.
template <int Rows>
HWY_INLINE void add_rows(const float* a, int row_step, int depth_step, const float* panel, int depth,
                         float* c, int c_pitch) {
  for (int lane = 0; lane < kPanelUnits; lane += kLanes) {
    Tile<Rows> tile;
    for (int r = 0; r < Rows; ++r) tile.load(r, c + r * c_pitch + lane);
    tile.add_product(a, row_step, depth_step, panel + lane, depth);
    for (int r = 0; r < Rows; ++r) tile.store(r, c + r * c_pitch + lane);
  }
}

HWY_INLINE void add_product(int rows, const float* a, int row_step, int depth_step, const float* panel,
                            int depth, float* c, int c_pitch) {
  int row = 0;
  for (; row + kTileRows <= rows; row += kTileRows)
    add_rows<kTileRows>(a + row * row_step, row_step, depth_step, panel, depth, c + row * c_pitch, c_pitch);
  for (; row < rows; ++row)
    add_rows<1>(a + row * row_step, row_step, depth_step, panel, depth, c + row * c_pitch, c_pitch);
}

// The gradient at the states of the step before.
void carry_back(const LstmPass& pass, const LstmGradients& gradients, const Place& at) {
  const float* weights = gradients.transposed;
  for (int column = 0; column < at.hidden; column += kPanel) {
    for (int unit = 0; unit < at.hidden; unit += kPanelUnits, weights += kPanel * kPanel) {
      add_product(pass.count, pass.gates + Place::gate(unit, at.row, at.rows), kPanel, 1, weights, kPanel,
                  gradients.carried + column, at.hidden);
    }
  }
}

// The recurrent weights' gradient from `rows` rows of gate gradients, which start at `row`.
void add_weight_gradient(const LstmPass& pass, const LstmGradients& gradients, const Place& at, int row,
                         int rows) {
  for (int unit = 0; unit < at.hidden; unit += kPanelUnits) {
    add_product(at.hidden, pass.states + (row + at.back) * at.pitch(), 1, at.pitch(),
                pass.gates + Place::gate(unit, row, at.rows), rows,
                gradients.weights + at.weight(unit, kBases), kPanel);
  }
}

// The weights' gradient is taken every few steps, while their gates are still in the cache.
void lstm_backward(const LstmPass& pass, const LstmGradients& gradients) {
  constexpr int kRowsAtOnce = 32;
  std::fill_n(gradients.carried, 2 * pass.count * pass.shape.hidden, 0.0F);
  int waiting = 0;
  for (int step = pass.shape.length - 1; step >= 0; --step) {
    const Place at(pass, step);
    for (int unit = 0; unit < at.hidden; unit += kLanes) {
      for (int sample = 0; sample < pass.count; ++sample) gate_gradients(pass, gradients, at, sample, unit);
    }
    if (at.first) break;
    carry_back(pass, gradients, at);
    waiting += pass.count;
    if (waiting < kRowsAtOnce && step > 1) continue;
    add_weight_gradient(pass, gradients, at, pass.reverse ? at.row + pass.count - waiting : at.row, waiting);
    waiting = 0;
  }
}

}  // namespace sixma::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sixma::cpu {

HWY_EXPORT(lstm_forward);
HWY_EXPORT(lstm_backward);

void lstm_forward(const LstmPass& pass) { HWY_DYNAMIC_DISPATCH(lstm_forward)(pass); }
void lstm_backward(const LstmPass& pass, const LstmGradients& gradients) {
  HWY_DYNAMIC_DISPATCH(lstm_backward)(pass, gradients);
}

}  // namespace sixma::cpu
#endif
