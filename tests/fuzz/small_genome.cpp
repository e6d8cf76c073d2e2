#include "tests/fuzz/small_genome.hpp"

#include <cmath>

#include "data/calls/called_genome.hpp"
#include "tests/fuzz/harness.hpp"

namespace sixma {

Input small_genome() {
  return {
      "genome",
      ">chr1\nGATCGATTACAGGATCCATGAGGCTTAAGCTAGGATCAATNNACGTTGACCATGGAGGTCAgatcaattGGCATGCAAGTCGATTAGGCA\n"
      ">chr2\nTTGACGGATCAAGGCTAGCATCGGAATCCG\n"};
}

void lay_calls(std::string_view bytes) {
  const Modification mark = kMarks[bytes.size() % 4 == 0 ? 1 : 0];
  std::uint64_t rows = 0;
  const bool readable = accepts([&] {
    CallReader calls({"calls", bytes}, mark);
    for (; const std::optional<Call> call = calls.next(); ++rows) {
      require(!std::isnan(call->score.value_or(0)) && !std::isnan(call->coverage.value_or(0)),
              "scores and coverages can be compared");
      require(call->fraction.value_or(0) >= 0 && call->fraction.value_or(0) <= 1,
              "fractions lie from 0 to 1");
    }
  });
  if (!readable) return;
  accepts([&] {
    CallReader calls({"calls", bytes}, mark);
    CalledGenome genome(small_genome(), {kSmallShape.length, mark.base}, 32);
    const RowCounts counts = genome.add(calls, CallFilter().for_format(calls.format()));
    require(counts.rows == rows && rows == counts.other_mark + counts.low_coverage + counts.unmodified +
                                               counts.low_score + counts.low_fraction + counts.modified,
            "each row is counted once");
    genome.for_each_block([&](const CalledBlock& block) {
      for (std::size_t offset = 0; offset < block.evidence.size(); ++offset) {
        const std::optional<Strand> strand = block.strand(offset);
        if (block.evidence[offset] != Evidence::kModified) continue;
        require(strand && genome.window({block.contig, block.begin + offset, *strand})[kSmallShape.flank()] ==
                              mark.base,
                "a called site is on the mark's base");
      }
    });
  });
}

}  // namespace sixma
