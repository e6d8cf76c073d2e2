#include "model/cnn/branch_tables.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "engine/chunks.hpp"
#include "engine/devices.hpp"
#include "engine/layers/linear.hpp"
#include "engine/workers.hpp"
#include "kernels/cpu/pointwise.hpp"
#include "model/cnn/branch_features.hpp"

namespace sixma {
namespace {

constexpr int kLongestWindow = 64;
constexpr int kChunkKmers = 256;

// 0 for a branch that has no table.
int k_of(const BranchLayout& branch) {
  return branch.encoding.density ? 0 : 2 * reach_of(branch) + branch.encoding.kmer;
}

// One thread's means to turn a chunk of k-mers' features into their terms. The weights end with a zero bias.
struct RowMaker {
  RowMaker(int channels, int pitch, const std::vector<float>& weights)
      : columns({cpu_backend(), ElementType::kFloat32, 1},
                Conv1dShape{.length = kChunkKmers, .in = channels, .out = pitch, .taps = 1},
                {0, weights.size() - pitch}),
        features(cpu_backend(), kChunkKmers, channels),
        terms(cpu_backend(), kChunkKmers, pitch) {
    columns.load(weights.data());
  }

  Linear columns;
  DeviceMatrix features;
  DeviceMatrix terms;
};

// Fills one branch's part of a table in host memory.
class TableCompiler {
 public:
  TableCompiler(const BranchLayout& branch, std::span<const float> parameters, const KmerTable& table)
      : features_(branch, parameters),
        table_(table),
        reach_(reach_of(branch)),
        channels_(branch.convs.back().out),
        dense_(parameters.subspan(branch.dense.weights, branch.convs.back().length * channels_)),
        dense_bias_(parameters[branch.dense.bias]),
        starts_(count_kmers(table.k - 1)),
        ends_(starts_.size()) {}

  void fill(int slot) {
    sum_edges();
    fill_rows(slot);
  }

 private:
  // A window of k - 1 bases is all edge: its first half sees the start, and its second half the end.
  void sum_edges() {
    const int half = reach_ * channels_;
    parallel_chunks(starts_.size(), kChunkKmers, [&](std::size_t first, std::size_t end) {
      std::vector<float> features(2 * half);
      for (std::size_t kmer = first; kmer < end; ++kmer) {
        for (int position = 0; position < 2 * reach_; ++position)
          features_.write(kmer_numbered(kmer, table_.k - 1), 2 * reach_, position,
                          &features[position * channels_]);
        starts_[kmer] = dense_bias_ + cpu::dot(half, features.data(), dense_.data());
        ends_[kmer] = cpu::dot(half, &features[half], dense_.last(half).data());
      }
    });
  }

  // A k-mer's terms in all columns are a dense layer on its middle position, made of the dense unit's rows.
  void fill_rows(int slot) {
    const int pitch = round_up(table_.columns, 16);
    std::vector<float> weights((channels_ + 1) * pitch);
    for (int column = 0; column < table_.columns; ++column) {
      for (int c = 0; c < channels_; ++c)
        weights[c * pitch + column] = dense_[(reach_ + column) * channels_ + c];
    }
    Workers<RowMaker> makers(cpu_backend(),
                             [&] { return std::make_unique<RowMaker>(channels_, pitch, weights); });
    makers.share_out(count_kmers(table_.k), kChunkKmers,
                     [&](std::size_t first, std::size_t /*count*/, RowMaker& mine) {
                       for (int i = 0; i < kChunkKmers; ++i)
                         features_.write(kmer_numbered(first + i, table_.k), 2 * reach_ + 1, reach_,
                                         mine.features.data() + i * channels_);
                       mine.columns.forward(1, mine.features.data(), mine.terms.data());
                       for (int i = 0; i < kChunkKmers; ++i)
                         write_row(first + i, mine.terms.data() + i * pitch, slot);
                     });
  }

  void write_row(std::uint32_t kmer, float* terms, int slot) const {
    const BasePlanes bases = kmer_numbered(kmer, table_.k);
    terms[0] += starts_[kmer_at(bases, 0, table_.k - 1)];
    terms[table_.columns - 1] += ends_[kmer_at(bases, 1, table_.k - 1)];
    for (int column = 0; column < table_.columns; ++column) table_.cell(kmer, column)[slot] = terms[column];
  }

  BranchFeatures features_;
  KmerTable table_;
  int reach_;
  int channels_;
  std::span<const float> dense_;
  float dense_bias_;
  std::vector<float> starts_;  // By (k - 1)-mer: the sum over the positions that see the window's start.
  std::vector<float> ends_;
};

}  // namespace

bool BranchTables::exist_for(const CnnLayout& layout) {
  return layout.window_length <= kLongestWindow && std::ranges::any_of(layout.branches, k_of);
}

BranchTables::BranchTables(Backend& backend, const CnnLayout& layout, std::span<const float> host_parameters,
                           std::size_t budget)
    : backend_(backend) {
  const int count = static_cast<int>(layout.branches.size());
  for (int first = 0, next = 1; first < count; first = next++) {
    const int k = k_of(layout.branches[first]);
    while (next < count && next - first < kMostTableBranches && k_of(layout.branches[next]) == k) ++next;
    KmerTable table{nullptr, k, layout.window_length - k + 1, next - first};
    const std::size_t size = count_kmers(k) * table.columns * table.branches;
    if (k == 0) continue;
    if (size * sizeof(float) > budget) {
      short_of_memory_ = true;
      continue;
    }
    budget -= size * sizeof(float);

    DeviceArray<float> memory(cpu_backend(), size);
    table.terms = memory.data();
    for (int branch = first; branch < next; ++branch) {
      TableCompiler(layout.branches[branch], host_parameters, table).fill(branch - first);
      covered_ |= 1U << branch;
    }
    if (backend.traits().is_gpu) {
      memory = DeviceArray<float>(backend, std::span<const float>(memory.data(), size));
      table.terms = memory.data();
    }
    entries_.push_back({std::move(memory), table, first});
  }
}

void BranchTables::look_up(WindowSpan windows, Matrix logits) const {
  for (const Entry& entry : entries_) {
    backend_.table_ops().look_up(
        entry.table, windows,
        {&logits.at(entry.first_branch, 0), entry.table.branches, logits.columns, logits.pitch});
  }
}

}  // namespace sixma
