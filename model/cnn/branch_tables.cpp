#include "model/cnn/branch_tables.hpp"

#include <algorithm>
#include <functional>
#include <memory>

#include "model/cnn/branch.hpp"

namespace sixma {
namespace {

constexpr int kRunBases = 64;

// How far to each side the last convolution sees, in positions.
int reach_of(const BranchLayout& branch) {
  int reach = 0;
  for (const Conv1dShape& conv : branch.convs) reach += conv.left_padding();
  return reach;
}

// 0 for a branch that has no table.
int k_of(const BranchLayout& branch) {
  return branch.encoding.density ? 0 : 2 * reach_of(branch) + branch.encoding.kmer;
}

// A de Bruijn sequence, which has every k-mer once, as overlapping runs. Taking the highest base that makes a
// new k-mer never gets stuck before the end.
std::vector<BasePlanes> runs_of_every_kmer(int k) {
  std::vector<bool> seen(std::size_t{1} << 2 * k);
  std::vector<BasePlanes> runs(1);
  seen[0] = true;
  int length = k;
  for (std::size_t found = 1; found < seen.size(); ++found, ++length) {
    if (length == kRunBases) {
      length = k - 1;
      runs.push_back({runs.back().low >> (kRunBases - length), runs.back().high >> (kRunBases - length)});
    }
    for (std::uint64_t base = 4; base-- > 0;) {
      const BasePlanes longer{runs.back().low | (base & 1) << length, runs.back().high | (base >> 1)
                                                                                             << length};
      const std::uint32_t kmer = kmer_at(longer, length - k + 1, k);
      if (seen[kmer]) continue;
      seen[kmer] = true;
      runs.back() = longer;
      break;
    }
  }
  return runs;
}

// In the order of their numbers.
std::vector<BasePlanes> every_kmer(int k) {
  std::vector<BasePlanes> kmers(std::size_t{1} << 2 * k);
  for (std::size_t i = 0; i < kmers.size(); ++i) kmers[i] = {i & ((1U << k) - 1), i >> k};
  return kmers;
}

// Fills one branch's part of a table.
class TableCompiler {
 public:
  TableCompiler(Backend& backend, const BranchLayout& branch, std::span<const float> host_parameters,
                const KmerTable& table)
      : backend_(backend),
        branch_(branch),
        table_(table),
        reach_(reach_of(branch)),
        channels_(branch.convs.back().out),
        dense_(host_parameters.subspan(branch.dense.weights, branch.convs.back().length * channels_)),
        dense_bias_(host_parameters[branch.dense.bias]),
        parameters_(backend, host_parameters),
        starts_(backend, table.rows() / 4),
        ends_(backend, table.rows() / 4) {}

  void fill(int slot, const std::vector<BasePlanes>& runs) {
    sum_edges();
    fill_rows(slot, runs);
  }

 private:
  using Head = std::function<void(const void* features, const Batch& batch, std::size_t first)>;

  // Runs the convolutions on `inputs` of `length` bases, and hands each batch's features to a head.
  void forward_all(std::vector<BasePlanes> inputs, int length,
                   const std::function<Head(const LayerSetup&)>& make_head) {
    const int capacity = std::min(backend_.traits().scoring_batch, 1024) * (length == kRunBases ? 1 : 8);
    const std::size_t batches = (inputs.size() + capacity - 1) / capacity;
    inputs.resize(batches * capacity);
    const DeviceArray<BasePlanes> windows(backend_, inputs);
    const LayerSetup setup{backend_, ElementType::kFloat32, capacity};
    BranchLayout resized = branch_;
    for (Conv1dShape& conv : resized.convs) conv.length = branch_.encoding.positions(length);

    std::vector<std::unique_ptr<ConvStack>> stacks(backend_.workers());
    std::vector<Head> heads(stacks.size());
    backend_.for_each(batches, [&](std::size_t number, int worker) {
      if (!stacks[worker]) {
        stacks[worker] = std::make_unique<ConvStack>(setup, resized, 0);
        stacks[worker]->load(parameters_.data());
        heads[worker] = make_head(setup);
      }
      const Batch batch{{windows.data() + number * capacity, static_cast<std::size_t>(capacity), length},
                        capacity};
      heads[worker](stacks[worker]->forward(batch), batch, number * capacity);
    });
    backend_.synchronize();
  }

  // A window of k - 1 bases is all edge: its first half sees the start, and its second half the end.
  void sum_edges() {
    const int half = reach_ * channels_;
    const int size = 2 * half + 1;
    std::vector<float> weights(2 * size);
    std::ranges::copy(dense_.first(half), weights.begin());
    weights[size - 1] = dense_bias_;
    std::ranges::copy(dense_.last(half), weights.begin() + size + half);
    const DeviceArray<float> units(backend_, weights);

    forward_all(every_kmer(table_.k - 1), table_.k - 1, [&](const LayerSetup& setup) -> Head {
      const auto unit_at = [&](std::size_t offset) {
        auto unit = std::make_shared<Linear>(setup, DenseShape{2 * half, 1}, setup.type,
                                             LinearOffsets{offset, offset + size - 1});
        unit->load(units.data());
        return unit;
      };
      return [this, start = unit_at(0), end = unit_at(size)](const void* features, const Batch& batch,
                                                             std::size_t first) {
        start->forward(batch.count, features, starts_.data() + first);
        end->forward(batch.count, features, ends_.data() + first);
      };
    });
  }

  // One position's term in every column is a one-tap convolution with the dense unit's inner rows as filters.
  void fill_rows(int slot, const std::vector<BasePlanes>& runs) {
    const int pitch = (table_.columns + 15) / 16 * 16;
    const Conv1dShape shape{
        .length = branch_.encoding.positions(kRunBases), .in = channels_, .out = pitch, .taps = 1};
    std::vector<float> weights(shape.weight_count() + pitch);
    for (int column = 0; column < table_.columns; ++column) {
      for (int c = 0; c < channels_; ++c)
        weights[c * pitch + column] = dense_[(reach_ + column) * channels_ + c];
    }
    const DeviceArray<float> filters(backend_, weights);

    forward_all(runs, kRunBases, [&](const LayerSetup& setup) -> Head {
      auto convolution = std::make_shared<Linear>(
          setup, shape, LinearOffsets{0, static_cast<std::size_t>(shape.weight_count())});
      convolution->load(filters.data());
      auto terms = std::make_shared<DeviceMatrix>(backend_, setup.capacity * shape.length, pitch);
      return [=, this](const void* features, const Batch& batch, std::size_t first) {
        convolution->forward(batch.count, features, terms->data());
        TableFill fill{table_,       slot,  batch.windows.words, 0,           terms->data() + reach_ * pitch,
                       shape.length, pitch, starts_.data(),      ends_.data()};
        fill.kmers = static_cast<int>(
            std::min<std::size_t>(batch.count * fill.run_kmers(), table_.rows() - first * fill.run_kmers()));
        backend_.table_ops().fill_table(fill);
      };
    });
  }

  Backend& backend_;
  const BranchLayout& branch_;
  KmerTable table_;
  int reach_;
  int channels_;
  std::span<const float> dense_;
  float dense_bias_;
  DeviceArray<float> parameters_;
  DeviceArray<float> starts_;
  DeviceArray<float> ends_;
};

}  // namespace

bool BranchTables::exist_for(const CnnLayout& layout) {
  return layout.window_length <= kRunBases && std::ranges::any_of(layout.branches, k_of);
}

BranchTables::BranchTables(Backend& backend, const CnnLayout& layout, std::span<const float> host_parameters,
                           std::size_t budget)
    : backend_(backend) {
  const int count = static_cast<int>(layout.branches.size());
  for (int first = 0, next = 1; first < count; first = next++) {
    const int k = k_of(layout.branches[first]);
    while (next < count && next - first < kMostTableBranches && k_of(layout.branches[next]) == k) ++next;
    KmerTable table{nullptr, k, layout.window_length - k + 1, next - first};
    const std::size_t size = table.rows() * table.columns * table.branches;
    if (k == 0) continue;
    if (size * sizeof(float) > budget) {
      short_of_memory_ = true;
      continue;
    }
    budget -= size * sizeof(float);

    DeviceArray<float> memory(backend, size);
    table.terms = memory.data();
    const std::vector<BasePlanes> runs = runs_of_every_kmer(k);
    for (int branch = first; branch < next; ++branch) {
      TableCompiler(backend, layout.branches[branch], host_parameters, table).fill(branch - first, runs);
      covered_ |= 1U << branch;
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
