#include "data/calls/called_genome.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <stdexcept>

#include "data/letters.hpp"

namespace sixma {
namespace {

// A spooled row is its place in the genome, then two bits each for the strands it allows and its Evidence.
constexpr int kPlaceShift = 4;
constexpr std::uint64_t kEvidenceMask = 3;

constexpr std::uint64_t strand_bit(Strand strand) { return strand == Strand::kPlus ? 4 : 8; }

constexpr std::uint64_t kEitherStrand = strand_bit(Strand::kPlus) | strand_bit(Strand::kMinus);

void count(Evidence evidence, Misplaced& misplaced) {
  if (evidence == Evidence::kModified) ++misplaced.modified;
  if (evidence == Evidence::kUnmodified) ++misplaced.unmodified;
}

}  // namespace

std::optional<Strand> CalledBlock::strand(std::size_t offset) const {
  const char letter = letters[offset + shape.flank()];
  if (letter == shape.centre) return Strand::kPlus;
  return letter == complement(shape.centre) ? std::optional(Strand::kMinus) : std::nullopt;
}

int CalledBlock::base(std::size_t offset, Strand on, int step) const {
  const bool minus = on == Strand::kMinus;
  const char letter = letters[offset + shape.flank() + (minus ? -step : step)];
  return static_cast<int>(std::string_view(kBaseLetters).find(letter)) ^ static_cast<int>(minus);
}

CalledGenome::CalledGenome(const Input& genome, WindowShape shape, std::size_t block_bases)
    : genome_(genome), shape_(shape), block_bases_(block_bases), starts_{0}, has_rows_(contigs().size()) {
  for (const Contig& contig : contigs()) {
    numbers_.emplace(contig.name, numbers_.size());
    starts_.push_back(starts_.back() + contig.length);
  }
}

RowCounts CalledGenome::add(CallReader& calls, const CallFilter& filter) {
  RowCounts counts;
  auto named = numbers_.end();
  while (const std::optional<Call> call = calls.next()) {
    if (named == numbers_.end() || named->first != call->contig) named = numbers_.find(call->contig);
    if (named == numbers_.end()) {
      const std::string place =
          fmt::format("{}, line {},", calls.lines().name(), calls.lines().line_number());
      throw std::runtime_error(unknown_contig_message(place, call->contig, genome_.name(), contigs()));
    }
    const std::uint32_t contig = named->second;
    has_rows_[contig] = true;
    const Evidence evidence = filter.judge(*call, calls.format(), counts);
    const std::uint64_t strands = call->strand ? strand_bit(*call->strand) : kEitherStrand;
    if (call->position >= contigs()[contig].length)
      count(evidence, past_the_end_);
    else if (evidence != Evidence::kNone)
      rows_.add((starts_[contig] + call->position) << kPlaceShift | strands |
                static_cast<std::uint64_t>(evidence));
  }
  return counts;
}

Misplaced CalledGenome::for_each_block(const std::function<void(const CalledBlock&)>& visit) {
  Misplaced misplaced = past_the_end_;
  Evidence carried = Evidence::kNone;  // For the base after a block.
  rows_.rewind();
  for (CalledBlock block{shape_}; block.contig < contigs().size(); ++block.contig) {
    const auto& [name, length] = contigs()[block.contig];
    for (block.begin = 0; has_rows_[block.contig] && block.begin < length; block.begin += block_bases_) {
      const std::size_t size = std::min<std::uint64_t>(block_bases_, length - block.begin);
      const std::uint64_t first = starts_[block.contig] + block.begin;
      block.letters = genome_.letters(name, static_cast<std::int64_t>(block.begin) - shape_.flank(),
                                      size + shape_.length - 1);
      block.evidence.assign(size + 1, Evidence::kNone);
      block.evidence.front() = carried;
      for (const std::uint64_t row : rows_.take_below((first + size) << kPlaceShift)) {
        const std::size_t offset = (row >> kPlaceShift) - first;
        const auto evidence = static_cast<Evidence>(row & kEvidenceMask);
        const std::optional<Strand> strand = block.strand(offset);
        if (strand && (row & strand_bit(*strand)) != 0)
          block.evidence[offset] = std::max(block.evidence[offset], evidence);
        else
          count(evidence, misplaced);
        // Callers join the two strands of CG or AT into one row, which has no strand and is at the first
        // base.
        if ((row & kEitherStrand) == kEitherStrand && evidence >= Evidence::kDoubtful &&
            strand == Strand::kPlus && block.strand(offset + 1) == Strand::kMinus)
          block.evidence[offset + 1] = Evidence::kDoubtful;
      }
      carried = block.evidence.back();
      block.evidence.pop_back();
      visit(block);
    }
  }
  return misplaced;
}

std::size_t CalledGenome::contigs_with_rows() const {
  return std::count(has_rows_.begin(), has_rows_.end(), true);
}

std::string CalledGenome::window(const GenomeSite& site) const {
  std::string letters = genome_.letters(
      contigs()[site.contig].name, static_cast<std::int64_t>(site.position) - shape_.flank(), shape_.length);
  if (site.strand == Strand::kMinus) {
    std::ranges::reverse(letters);
    std::ranges::transform(letters, letters.begin(), complement);
  }
  return letters;
}

}  // namespace sixma
