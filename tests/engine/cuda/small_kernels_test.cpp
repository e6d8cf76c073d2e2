// The kernels of the layer path and the table scorer, run on the emulator, whose memory is the host's.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "engine/cuda/cuda_backend.hpp"
#include "engine/devices.hpp"
#include "engine/random.hpp"
#include "kernels/cuda/linear.hpp"

namespace sixma {
namespace {

using Values = std::vector<float>;

// The same each time.
Values random_values(std::size_t count, std::uint64_t seed) {
  Random random(seed);
  Values values(count);
  for (float& value : values) value = random.uniform(-2, 2);
  return values;
}

bool are_close(const Values& a, const Values& b, float tolerance) {
  return std::ranges::equal(a, b, [&](float x, float y) { return std::abs(x - y) <= tolerance; });
}

// `run` gets each back end, and `count` random values to overwrite.
bool matches_cpu(std::size_t count, const std::function<void(Backend&, float*)>& run) {
  Values wanted = random_values(count, 1);
  Values found = wanted;
  run(cpu_backend(), wanted.data());
  run(*gpu::open_backend(0), found.data());
  return wanted != random_values(count, 1) && are_close(found, wanted, 1e-5F);
}

}  // namespace

TEST_CASE("kernels on a part of a batch match the CPU's") {
  Random random(2);
  std::vector<BasePlanes> words(10);
  for (BasePlanes& word : words) word = {random.next(), random.next()};
  const std::uint8_t labels[] = {1, 0, 0, 1, 1};
  const std::uint32_t order[] = {3, 0, 4, 1, 2};
  const Step step{1, 77, 0.01F};
  const Batch batch{{words.data(), 5, 128}, 3, labels, order, &step, 1};
  const Values table = random_values(16 * 9, 3);

  for (const EncodingShape shape : {EncodingShape{1, 4, true}, {2, 9}}) {
    CHECK(matches_cpu(3 * shape.positions(128) * 16, [&](Backend& backend, float* out) {
      std::fill_n(out, 3 * shape.positions(128) * 16, 0);
      backend.encode(batch, shape, table.data(), 16, {out});
    }));
  }
  for (const int units : {35, 1312}) {  // One value at a time, and in packets.
    CHECK(matches_cpu(3 * units,
                      [&](Backend& backend, float* y) { backend.dropout(batch, {units, 7, 96}, {y}); }));
    CHECK(matches_cpu(2 * units, [&](Backend& backend, float* y) {
      backend.relu_backward(units, 1.5F, {y}, {y + units});
    }));
  }
  CHECK(matches_cpu(
      9, [&](Backend& backend, float* v) { backend.cross_entropy(batch, v, 0.25F, v + 3, v + 6); }));
  CHECK(matches_cpu(1500, [&](Backend& backend, float* v) {
    std::fill_n(v + 600, 300, 0.5F);
    backend.adam({v, v + 300, v + 600, v + 900, 300, 2, &step});
  }));
}

TEST_CASE("kernels on columns of a matrix match the CPU's, in place") {
  const auto part = [](float* values, int which) { return Matrix{values + 41 * which, 9, 41, 83}; };
  CHECK(matches_cpu(9 * 83, [&](Backend& backend, float* v) {
    backend.sigmoid(part(v, 0), part(v, 0));
    backend.sigmoid_backward(part(v, 0), part(v, 1), part(v, 1));
  }));
  CHECK(matches_cpu(9 * 83, [&](Backend& backend, float* v) {
    backend.softmax(part(v, 0), part(v, 0));
    backend.softmax_backward(part(v, 0), part(v, 1), part(v, 1));
  }));
  CHECK(matches_cpu(1200, [](Backend& backend, float* v) {
    backend.coordinate({3, {1, -2, 3}, 0.5F}, {v, 3, 290, 300}, v + 900);
  }));
  CHECK(matches_cpu(1312 * 3 + 3, [](Backend& backend, float* v) {
    const auto dense = backend.plan_dense({1312, 1}, ElementType::kFloat32, 2, Passes::kForward);
    std::for_each_n(v, 1312, [](float& weight) { weight /= 64; });
    dense->load(v, v + 3 * 1312);
    dense->forward(2, v + 1312, v + 3 * 1312 + 1);
  }));
}

TEST_CASE("a table's look-ups match the CPU's") {
  constexpr int kSize = 64 * 39 * 2;  // Of a table of 3-mers for two branches.
  Random random(2);
  std::vector<BasePlanes> words(300);
  for (BasePlanes& word : words) word = {random.next(), random.next()};
  CHECK(matches_cpu(kSize + 600, [&](Backend& backend, float* v) {
    const KmerTable table{v, 3, 39, 2};
    backend.table_ops().look_up(table, {words.data(), 290, 41}, {v + kSize, 2, 290, 300});
  }));
}

TEST_CASE("sites are listed, cut out and kept as on the CPU") {
  Random random(2);
  std::vector<BasePlanes> bases(40);
  std::vector<std::uint64_t> plus(40);
  std::vector<std::uint64_t> minus(40);
  for (int word = 0; word < 40; ++word) {
    bases[word] = {random.next(), random.next()};
    plus[word] = ~bases[word].low & ~bases[word].high;
    minus[word] = bases[word].low & ~bases[word].high;
  }
  const PackedStretch stretch{bases.data(), plus.data(), minus.data(), 40, 101};
  const auto shortlist = [&](Backend& backend) {
    constexpr int kRoom = 30 * 64;
    TableOps& ops = backend.table_ops();
    std::vector<std::uint32_t> offsets(kRoom);
    std::vector<std::uint32_t> kept_offsets(kRoom);
    Values logits = random_values(2 * kRoom, 3);
    Values kept_logits(2 * kRoom);
    const int count = ops.list_sites(stretch, 3, 30, offsets.data());
    const int kept = ops.keep_reachable({{2, {3, 1}, -2.5F}, 0b01, 0.5F},
                                        {offsets.data(), {logits.data(), 2, count, kRoom}},
                                        {kept_offsets.data(), {kept_logits.data(), 2, kRoom, kRoom}});
    REQUIRE((0 < kept && kept < count));
    std::vector<BasePlanes> windows(2 * kept);
    ops.cut_windows(stretch, kept_offsets.data(), kept, windows.data());
    std::vector<std::uint64_t> planes;
    for (const BasePlanes& word : windows) planes.insert(planes.end(), {word.low, word.high});
    return std::tuple(offsets, kept_offsets, kept_logits, planes);
  };
  CHECK((shortlist(*gpu::open_backend(0)) == shortlist(cpu_backend())));
}

TEST_CASE("a filter is [out][tap][padded in], and comes back as it went") {
  const Conv1dShape shape{.length = 7, .in = 3, .out = 5, .taps = 4, .in_pitch = 8};
  const Values weights = random_values(shape.weight_count(), 1);
  const Values bias = random_values(5, 2);
  Values filter = random_values(gpu::filter_size(shape), 3);
  Values filter_bias(5);
  gpu::queue_pack_filter(nullptr, shape, weights.data(), bias.data(), {filter.data()}, {filter_bias.data()});
  CHECK(filter[(4 * 4 + 1) * 8 + 2] == weights[(1 * 3 + 2) * 5 + 4]);
  CHECK(std::ranges::count(filter, 0.0F) == 5 * 4 * (8 - 3));
  CHECK(filter_bias == bias);
  Values back(weights.size());
  gpu::queue_unpack_filter(nullptr, shape, {filter.data()}, back.data());
  CHECK(back == weights);
}

TEST_CASE("column sums are right in one stage and in two") {
  constexpr int kColumns = 33;
  for (const int rows : {1, 512, 2500}) {
    const Values x = random_values(rows * kColumns, 1);
    Values wanted(kColumns);
    for (std::size_t i = 0; i < x.size(); ++i) wanted[i % kColumns] += x[i];
    Values scratch = random_values(gpu::kColumnSumParts * kColumns, 2);
    Values found(kColumns);
    gpu::queue_column_sums(nullptr, rows, kColumns, x.data(), ElementType::kFloat32, scratch.data(),
                           found.data());
    CHECK(are_close(found, wanted, 1e-3F));
  }
}

}  // namespace sixma
