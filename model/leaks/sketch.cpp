#include "model/leaks/sketch.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>
#include <stdexcept>

#include "engine/chunks.hpp"
#include "model/leaks/kmers.hpp"

namespace sixma {
namespace {

constexpr std::uint8_t kFormat = 1;
constexpr int kAnchorStride = kOverlapBases + 1;
constexpr std::uint64_t kKeyLimit = std::uint64_t{1} << kKeyBits;
constexpr std::size_t kChunkWindows = 4096;

static_assert(std::endian::native == std::endian::little);

[[noreturn]] void refuse() {
  throw std::runtime_error("its sketch of the training windows is damaged; copy or train the model again");
}

int remainder_width(std::uint64_t keys) {
  return static_cast<int>(std::bit_width(kKeyLimit / std::clamp<std::uint64_t>(keys, 1, kKeyLimit))) - 1;
}

class BitWriter {
 public:
  // Up to 56 bits.
  void put(std::uint64_t value, int bits) {
    pending_ |= value << held_;
    for (held_ += bits; held_ >= 8; held_ -= 8, pending_ >>= 8) bytes_.push_back(pending_ & 0xff);
  }
  std::vector<std::uint8_t> finish() && {
    put(0, 7);
    return std::move(bytes_);
  }

 private:
  std::vector<std::uint8_t> bytes_;
  std::uint64_t pending_ = 0;
  int held_ = 0;
};

class BitReader {
 public:
  explicit BitReader(std::span<const std::uint8_t> bytes) : bytes_(bytes) {}
  std::size_t bits_left() const { return 8 * bytes_.size() - position_; }
  // Up to 56 bits.
  std::uint64_t take(std::size_t bits) {
    if (bits > bits_left()) refuse();
    const auto rest = bytes_.subspan(position_ / 8);
    std::uint64_t word = 0;
    std::memcpy(&word, rest.data(), std::min(rest.size(), sizeof word));
    word >>= position_ % 8;
    position_ += bits;
    return word & ((std::uint64_t{1} << bits) - 1);
  }

 private:
  std::span<const std::uint8_t> bytes_;
  std::size_t position_ = 0;
};

}  // namespace

Sketch::Sketch(const Windows& windows) {
  const int last = kmers_in(windows.length()) - 1;
  for (std::size_t row = 0; row < windows.size(); ++row)
    for_each_kmer(windows[row], windows.length(), [&](int start, std::uint64_t key) {
      if (start % kAnchorStride == 0 || start == last) keys_.push_back(key);
    });
  std::ranges::sort(keys_);
  keys_.erase(std::ranges::unique(keys_).begin(), keys_.end());
}

Sketch Sketch::unknown() {
  Sketch sketch;
  sketch.complete_ = false;
  return sketch;
}

void Sketch::merge(const Sketch& other) {
  complete_ = complete_ && other.complete_;
  std::vector<std::uint64_t> both;
  std::ranges::set_union(keys_, other.keys_, std::back_inserter(both));
  keys_ = std::move(both);
}

std::vector<std::uint8_t> Sketch::seen(const Windows& windows) const {
  std::vector<std::uint8_t> found(windows.size());
  if (empty()) return found;
  // Most k-mers were not seen. A bit for each value of a key's top bits answers those without a search.
  const int dropped_bits = std::max(0, kKeyBits - 5 - static_cast<int>(std::bit_width(keys_.size())));
  std::vector<bool> possible(kKeyLimit >> dropped_bits);
  for (const std::uint64_t key : keys_) possible[key >> dropped_bits] = true;

  parallel_chunks(found.size(), kChunkWindows, [&](std::size_t first, std::size_t end) {
    for (std::size_t row = first; row < end; ++row)
      for_each_kmer(windows[row], windows.length(), [&](int, std::uint64_t key) {
        if (!found[row] && possible[key >> dropped_bits]) found[row] = std::ranges::binary_search(keys_, key);
      });
  });
  return found;
}

std::vector<std::uint8_t> Sketch::bytes() const {
  if (empty() && complete_) return {};
  const int width = remainder_width(keys_.size());
  BitWriter out;
  out.put(kFormat, 8);
  out.put(width, 8);
  out.put(keys_.size(), 56);
  out.put(complete_ ? 0 : 1, 8);
  std::uint64_t next = 0;
  for (const std::uint64_t key : keys_) {
    const std::uint64_t gap = key - next;
    for (std::uint64_t quotient = gap >> width; quotient > 0; --quotient) out.put(1, 1);
    out.put(0, 1);
    out.put(gap & ((std::uint64_t{1} << width) - 1), width);
    next = key + 1;
  }
  return std::move(out).finish();
}

Sketch Sketch::from_bytes(std::span<const std::uint8_t> bytes) {
  Sketch sketch;
  if (bytes.empty()) return sketch;
  BitReader in(bytes);
  if (in.take(8) != kFormat) refuse();
  const auto width = static_cast<int>(in.take(8));
  const std::uint64_t count = in.take(56);
  const std::uint64_t incomplete = in.take(8);
  if (incomplete > 1 || width != remainder_width(count) || count > in.bits_left() / (width + 1)) refuse();
  sketch.complete_ = incomplete == 0;
  sketch.keys_.resize(count);
  std::uint64_t next = 0;
  for (std::uint64_t& key : sketch.keys_) {
    while (next < kKeyLimit && in.take(1) == 1) next += std::uint64_t{1} << width;
    key = next + in.take(width);
    if (key >= kKeyLimit) refuse();
    next = key + 1;
  }
  if (in.bits_left() >= 8) refuse();
  return sketch;
}

}  // namespace sixma
