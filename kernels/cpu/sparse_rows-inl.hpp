// A sparse vector times a dense matrix: the inner loop of every convolution pass.
// Highway includes this once for each instruction set, hence the toggling guard.
#if defined(SIXMA_SPARSE_ROWS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef SIXMA_SPARSE_ROWS_INL
#undef SIXMA_SPARSE_ROWS_INL
#else
#define SIXMA_SPARSE_ROWS_INL
#endif

#include <hwy/highway.h>

#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace sixma::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

struct SparseVector {
  float* values;
  std::int32_t* keys;
  int size;

  SparseVector slice(int begin, int end) const { return {values + begin, keys + begin, end - begin}; }
};

// Appends the non-zeros of `row`, keyed first_key + column * key_step. It may scribble one vector past the
// end.
HWY_INLINE void append_non_zeros(const float* row, int columns, int first_key, int key_step,
                                 SparseVector& list) {
  const hn::ScalableTag<float> d;
  const hn::RebindToSigned<decltype(d)> di;
  const int lanes = static_cast<int>(hn::Lanes(d));
  auto keys = hn::Add(hn::Set(di, first_key), hn::Mul(hn::Iota(di, 0), hn::Set(di, key_step)));
  int column = 0;
  for (; column + lanes <= columns; column += lanes) {
    const auto values = hn::LoadU(d, row + column);
    const auto live = hn::Ne(values, hn::Zero(d));
    // Not CompressStore: compressing straight to memory is microcoded on Zen 4.
    hn::StoreU(hn::Compress(values, live), d, list.values + list.size);
    hn::StoreU(hn::Compress(keys, hn::RebindMask(di, live)), di, list.keys + list.size);
    list.size += static_cast<int>(hn::CountTrue(d, live));
    keys = hn::Add(keys, hn::Set(di, lanes * key_step));
  }
  for (; column < columns; ++column) {
    list.values[list.size] = row[column];
    list.keys[list.size] = first_key + column * key_step;
    list.size += static_cast<int>(row[column] != 0);
  }
}

// out = start + the sum of values[k] * matrix[keys[k] + shift ...], then ReLU if asked. `out` may be `start`.
struct RowSum {
  SparseVector list;
  const float* matrix;
  std::ptrdiff_t shift;
  const float* start;
  float* out;
  bool relu;
};

// Sums as many blocks of Vectors vectors as fit from `column` on, and returns the column after them.
template <int Vectors, class D>
HWY_INLINE int sum_blocks(D d, const RowSum& job, int column, int columns) {
  // A narrow block runs several terms at once, to cover the latency of a multiply-add.
  constexpr int kChains = Vectors <= 4 ? 2 : 1;
  const int lanes = static_cast<int>(hn::Lanes(d));
  for (; column + Vectors * lanes <= columns; column += Vectors * lanes) {
    hn::Vec<D> sums[kChains][Vectors];
    for (int v = 0; v < Vectors; ++v) {
      sums[kChains - 1][v] = hn::Zero(d);
      sums[0][v] = hn::LoadU(d, job.start + column + v * lanes);
    }
    const std::ptrdiff_t shift = job.shift + column;
    int k = 0;
    for (; k + kChains <= job.list.size; k += kChains) {
      for (int chain = 0; chain < kChains; ++chain) {
        const auto value = hn::Set(d, job.list.values[k + chain]);
        const float* row = job.matrix + (shift + job.list.keys[k + chain]);
        for (int v = 0; v < Vectors; ++v)
          sums[chain][v] = hn::MulAdd(value, hn::LoadU(d, row + v * lanes), sums[chain][v]);
      }
    }
    for (int v = 0; v < Vectors; ++v) {
      auto sum = sums[0][v];
      if constexpr (kChains == 2) {
        sum = hn::Add(sum, sums[1][v]);
        if (k < job.list.size) {
          const float* row = job.matrix + (shift + job.list.keys[k]);
          sum = hn::MulAdd(hn::Set(d, job.list.values[k]), hn::LoadU(d, row + v * lanes), sum);
        }
      }
      hn::StoreU(job.relu ? hn::Max(sum, hn::Zero(d)) : sum, d, job.out + column + v * lanes);
    }
  }
  return column;
}

HWY_INLINE void sum_rows(const RowSum& job, int columns) {
  const hn::ScalableTag<float> d;
  int column = columns % (12 * hn::Lanes(d)) == 0 ? sum_blocks<12>(d, job, 0, columns) : 0;
  column = sum_blocks<8>(d, job, column, columns);
  column = sum_blocks<6>(d, job, column, columns);
  column = sum_blocks<4>(d, job, column, columns);
  column = sum_blocks<2>(d, job, column, columns);
  column = sum_blocks<1>(d, job, column, columns);
  sum_blocks<1>(hn::CappedTag<float, 1>(), job, column, columns);
}

}  // namespace sixma::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
