#include "data/genome/stretch_reader.hpp"

#include <algorithm>
#include <utility>

#include "data/letters.hpp"

namespace sixma {
namespace {

using Bits = std::vector<std::uint64_t>;

// Letters are kept or left out this many at a time.
constexpr std::size_t kPieceLetters = 256;
constexpr Region kWholeContig[] = {Region{}};

void set_bits(Bits& bits, std::uint64_t begin, std::uint64_t end) {
  bits.resize(std::max<std::size_t>(bits.size(), end / 64 + 1));
  while (begin < end) {
    const std::uint64_t count = std::min(end - begin, 64 - begin % 64);
    bits[begin / 64] |= ~std::uint64_t{0} >> (64 - count) << begin % 64;
    begin += count;
  }
}

// Sets every bit within `reach` of a set bit. Each pass doubles the reach so far.
void spread(Bits& bits, int reach) {
  for (int done = 0; done < reach;) {
    const int step = std::min({done + 1, reach - done, 63});
    std::uint64_t before = 0;
    for (std::size_t w = 0; w < bits.size(); ++w) {
      const std::uint64_t word = bits[w];
      const std::uint64_t after = w + 1 < bits.size() ? bits[w + 1] : 0;
      bits[w] |= word << step | before >> (64 - step) | word >> step | after << (64 - step);
      before = word;
    }
    done += step;
  }
}

std::uint64_t places_of(const BasePlanes& bases, std::size_t code) {
  return ((code & 1) != 0 ? bases.low : ~bases.low) & ((code & 2) != 0 ? bases.high : ~bases.high);
}

}  // namespace

StretchReader::StretchReader(const Input& genome, WindowShape shape, SiteChoice choice, std::size_t capacity)
    : genome_(genome), shape_(shape), choice_(std::move(choice)), capacity_(capacity) {
  expected_bases_ = genome_.lines().expected_text_bytes(genome.size());
  if (const auto bases = choice_.regions ? choice_.regions->bases() : std::nullopt)
    expected_bases_ = std::min<double>(*bases, expected_bases_.value_or(*bases));
}

std::optional<Stretch> StretchReader::next() {
  if (ended_) return std::nullopt;
  do {
    if (!in_contig_ && !start_contig()) break;
    const std::string_view letters = genome_.next_letters(kPieceLetters);
    in_contig_ = !letters.empty();
    if (in_contig_)
      take(letters);
    else
      close_segment(contigs().back().length);
  } while (letters_.size() < capacity_);
  if (!segment_open_) return pack();

  // The last sites wait for the rest of their windows, so the next stretch starts with their letters again.
  const std::uint64_t flank = shape_.flank();
  const std::uint64_t end = contigs().back().length;
  const std::size_t repeated = std::min<std::size_t>(letters_.size() - segments_.back().offset, 2 * flank);
  const std::string tail = letters_.substr(letters_.size() - repeated);
  close_segment(end - std::min(end, flank));
  Stretch stretch = pack();
  segments_.push_back({contigs().back().name, 1, end - repeated});
  segment_open_ = true;
  letters_ += tail;
  return stretch;
}

bool StretchReader::start_contig() {
  ended_ = !genome_.next_contig();
  if (ended_) return false;
  regions_ = choice_.regions ? choice_.regions->on(contigs().back().name) : kWholeContig;
  near_ = regions_;
  settled_ = 0;
  return true;
}

void StretchReader::take(std::string_view letters) {
  const std::uint64_t end = contigs().back().length;
  const std::uint64_t begin = end - letters.size();
  while (!near_.empty() && near_.front().end + shape_.flank() <= begin) near_ = near_.subspan(1);
  if (near_.empty() || near_.front().begin >= end + shape_.flank()) {
    close_segment(begin);
    return;
  }
  if (!segment_open_)
    segments_.push_back({contigs().back().name, static_cast<std::uint32_t>(letters_.size()), begin});
  segment_open_ = true;
  letters_ += letters;
}

// Marks the chosen places of the open segment up to the position `settled`.
void StretchReader::close_segment(std::uint64_t settled) {
  if (!std::exchange(segment_open_, false)) return;
  const Segment& segment = segments_.back();
  for (; !regions_.empty(); regions_ = regions_.subspan(1)) {
    const std::uint64_t begin = std::max(regions_.front().begin, settled_);
    const std::uint64_t end = std::min(regions_.front().end, settled);
    if (begin < end) {
      set_bits(chosen_, segment.offset + begin - segment.position, segment.offset + end - segment.position);
      chosen_bases_ += end - begin;
    }
    if (regions_.front().end > settled) break;
  }
  settled_ = settled;
  letters_ += 'N';
}

Stretch StretchReader::pack() {
  const std::size_t words = letters_.size() / 64 + 2;
  letters_.resize(64 * words, 'N');
  chosen_.resize(words);
  Stretch stretch{.bases = std::vector<BasePlanes>(words),
                  .plus_sites = Bits(words),
                  .minus_sites = Bits(words),
                  .segments = std::exchange(segments_, {}),
                  .window_length = shape_.length};
  if (expected_bases_ > 0)
    stretch.share = static_cast<double>(std::exchange(chosen_bases_, 0)) / expected_bases_.value_or(1);

  const std::size_t centre = std::string_view(kBaseLetters).find(shape_.centre);
  Bits unusable(words);
  for (std::size_t w = 0; w < words; ++w) {
    const PackedLetters packed = pack_letters(std::string_view(letters_).substr(64 * w, 64));
    const std::uint64_t chosen = chosen_[w] & ~packed.unknown;
    const std::uint64_t plus =
        choice_.strand == Strand::kMinus ? 0 : chosen & places_of(packed.bases, centre);
    const std::uint64_t minus =
        choice_.strand == Strand::kPlus ? 0 : chosen & places_of(packed.bases, centre ^ 1);
    const std::uint64_t masked = choice_.skip_masked ? packed.lower_case & (plus | minus) : 0;
    counts_.masked += count_bits(masked);
    stretch.bases[w] = packed.bases;
    stretch.plus_sites[w] = plus & ~masked;
    stretch.minus_sites[w] = minus & ~masked;
    unusable[w] = packed.unknown;
  }
  spread(unusable, shape_.flank());
  for (std::size_t w = 0; w < words; ++w) {
    const std::uint64_t sites = stretch.plus_sites[w] | stretch.minus_sites[w];
    counts_.wanted += count_bits(sites & ~unusable[w]);
    counts_.without_window += count_bits(sites & unusable[w]);
    stretch.plus_sites[w] &= ~unusable[w];
    stretch.minus_sites[w] &= ~unusable[w];
  }
  letters_.assign(1, 'N');
  chosen_.clear();
  return stretch;
}

}  // namespace sixma
