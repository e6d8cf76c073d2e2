// Windows as FASTA, lines or tables: as predict reads them, and as train does.
#include "data/window_reader.hpp"
#include "tests/fuzz/harness.hpp"

namespace sixma {
namespace {

void check(const WindowBatch& batch, char centre, Labels labels) {
  require(batch.labels.size() == (labels == Labels::kIgnored ? 0 : batch.size()),
          "each record has its label");
  require(batch.id_bounds.size() == batch.size() + 1, "each record has its id");
  std::size_t packed = 0;
  for (std::size_t i = 0; i < batch.size(); ++i) {
    require(!batch.id(i).empty() && batch.id(i).find('\n') == std::string_view::npos, "an id is one line");
    require(batch.labels.empty() || batch.labels[i] <= 1, "labels are 0 or 1");
    if (batch.usable[i] == 0) continue;
    const std::string_view letters = batch.letters(i);
    require(packed < batch.windows.size() && batch.windows.letters(packed++) == letters,
            "the window scored is the one shown");
    require(letters.size() % 2 == 1 && (centre == kAnyCentre || letters[letters.size() / 2] == centre),
            "a window has its centre");
  }
  require(packed == batch.windows.size(), "each window has its record");
}

void read_all(std::string_view text, WindowShape shape, Labels labels) {
  accepts([&] {
    WindowReader reader({{"windows", text}}, shape, labels);
    const std::size_t estimate = reader.estimate_records();
    while (const std::optional<WindowBatch> batch = reader.next()) check(*batch, shape.centre, labels);
    require(reader.records_read() > reader.skipped().total(), "some record is usable");
    require(estimate == reader.records_read() || estimate > WindowReader::kBatchRecords / 2,
            "a small job's count is exact");
    const double share = reader.share_read().value_or(0);
    require(share >= 0 && share <= 1, "progress lies from 0 to 1");
  });
}

}  // namespace

void fuzz(std::string_view bytes) {
  const std::string text = lengthened(bytes);
  read_all(text, {.length = 11}, Labels::kIgnored);
  read_all(text, {kAnyLength, kAnyCentre}, Labels::kInFile);
}

}  // namespace sixma
