#include "model/leaks/overlaps.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <numeric>
#include <utility>

#include "engine/chunks.hpp"
#include "model/leaks/kmers.hpp"

namespace sixma {
namespace {

// A key's top 8 bits choose a bucket, whose hash table then fits in the cache.
constexpr std::size_t kBuckets = std::size_t{1} << (kKeyBits - 32);
constexpr std::size_t kChunkWindows = 16384;
constexpr std::uint32_t kNone = ~0U;

struct Occurrence {
  std::uint32_t key;  // The low 32 bits.
  std::uint32_t row;
};

struct BucketedKmers {
  std::unique_ptr<Occurrence[]> occurrences;
  std::array<std::size_t, kBuckets + 1> starts{};
};

BucketedKmers bucket_kmers(const Windows& windows) {
  const std::size_t count = windows.size();
  std::vector<std::array<std::size_t, kBuckets>> cursors(divide_up(count, kChunkWindows));
  const auto for_each_occurrence = [&](auto visit) {
    parallel_chunks(count, kChunkWindows, [&](std::size_t first, std::size_t end) {
      auto& own = cursors[first / kChunkWindows];
      for (std::size_t row = first; row < end; ++row)
        for_each_kmer(windows[row], windows.length(), [&](int, std::uint64_t key) {
          visit(own[key >> 32], Occurrence{static_cast<std::uint32_t>(key), static_cast<std::uint32_t>(row)});
        });
    });
  };

  for_each_occurrence([](std::size_t& size, Occurrence) { ++size; });
  BucketedKmers kmers;
  std::size_t total = 0;
  for (std::size_t bucket = 0; bucket < kBuckets; ++bucket) {
    for (auto& cursor : cursors) total += std::exchange(cursor[bucket], total);
    kmers.starts[bucket + 1] = total;
  }
  kmers.occurrences = std::make_unique_for_overwrite<Occurrence[]>(total);
  for_each_occurrence([&](std::size_t& cursor, Occurrence found) { kmers.occurrences[cursor++] = found; });
  return kmers;
}

std::vector<std::uint32_t> list_shared(std::span<const Occurrence> bucket) {
  const std::size_t mask = std::bit_ceil(3 * bucket.size() + 1) - 1;
  std::vector<std::uint32_t> latest(mask + 1, kNone);
  std::vector<std::uint32_t> earlier(bucket.size());
  std::vector<std::size_t> shared_slots;
  for (std::uint32_t i = 0; i < bucket.size(); ++i) {
    std::size_t slot = bucket[i].key & mask;
    while (latest[slot] != kNone && bucket[latest[slot]].key != bucket[i].key) slot = (slot + 1) & mask;
    earlier[i] = std::exchange(latest[slot], i);
    if (earlier[i] != kNone && earlier[earlier[i]] == kNone) shared_slots.push_back(slot);
  }
  std::vector<std::uint32_t> lists;
  for (const std::size_t slot : shared_slots) {
    const std::size_t head = lists.size();
    lists.push_back(0);
    for (std::uint32_t i = latest[slot]; i != kNone; i = earlier[i]) lists.push_back(bucket[i].row);
    lists[head] = lists.size() - head - 1;
  }
  return lists;
}

}  // namespace

Overlaps::Overlaps(const Windows& windows) : window_count_(windows.size()), shared_(kBuckets) {
  const BucketedKmers kmers = bucket_kmers(windows);
  parallel_for(kBuckets, [&](std::size_t bucket, int) {
    const Occurrence* all = kmers.occurrences.get();
    shared_[bucket] = list_shared({all + kmers.starts[bucket], all + kmers.starts[bucket + 1]});
  });
}

void Overlaps::for_each_shared_kmer(auto&& visit) const {
  for (const Rows lists : shared_)
    for (std::size_t head = 0; head < lists.size(); head += 1 + lists[head])
      visit(lists.subspan(head + 1, lists[head]));
}

std::vector<std::uint32_t> Overlaps::groups() const {
  // A forest in which each window points to an earlier one of its group.
  std::vector<std::uint32_t> parent(window_count_);
  std::iota(parent.begin(), parent.end(), 0U);
  const auto root = [&](std::uint32_t row) {
    while (parent[row] != row) row = parent[row] = parent[parent[row]];
    return row;
  };
  for_each_shared_kmer([&](Rows rows) {
    for (const std::uint32_t row : rows.subspan(1)) {
      const auto [first, second] = std::minmax({root(rows[0]), root(row)});
      parent[second] = first;
    }
  });
  std::vector<std::uint32_t> group(window_count_);
  std::uint32_t found = 0;
  for (std::size_t row = 0; row < window_count_; ++row)
    group[row] = parent[row] == row ? found++ : group[parent[row]];
  return group;
}

std::vector<std::uint8_t> Overlaps::crossing(std::span<const std::uint32_t> parts) const {
  std::vector<std::uint8_t> crosses(window_count_);
  for_each_shared_kmer([&](Rows rows) {
    if (std::ranges::any_of(rows, [&](std::uint32_t row) { return parts[row] != parts[rows[0]]; }))
      for (const std::uint32_t row : rows) crosses[row] = 1;
  });
  return crosses;
}

std::vector<std::uint8_t> overlapping(const Windows& windows, const Windows& others) {
  Windows both = windows;
  for (std::size_t row = 0; row < others.size(); ++row) both.append(others[row]);
  std::vector<std::uint32_t> parts(windows.size(), 0);
  parts.resize(both.size(), 1);
  std::vector<std::uint8_t> crosses = Overlaps(both).crossing(parts);
  crosses.resize(windows.size());
  return crosses;
}

}  // namespace sixma
