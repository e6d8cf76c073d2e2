#include "model/interpret/attention_survey.hpp"

#include <algorithm>

#include "data/io/text.hpp"
#include "model/attention/focus.hpp"

namespace sixma {
namespace {

// Whole passes on a GPU, and little enough that progress shows on a CPU.
constexpr std::size_t kWindowsAtOnce = 12'288;

void add_share(std::span<const float> attention, std::size_t windows, std::vector<double>& mean) {
  for (std::size_t p = 0; p < mean.size(); ++p) mean[p] += attention[p] / static_cast<double>(windows);
}

}  // namespace

AttentionSurvey::AttentionSurvey(const Dataset& data, int motif_width, AttentionReader& reader,
                                 Progress& progress)
    : width(motif_width), counts(data.shape.length, width) {
  const int length = data.shape.length;
  for (const std::uint8_t label : data.labels) ++totals[label];
  profiles.fill(std::vector<double>(length));
  for (const auto& source : reader.sources()) members.push_back({source.number, counts, profiles[0]});
  active.reserve(data.size());

  for (std::size_t first = 0; first < data.size(); first += kWindowsAtOnce) {
    const WindowSpan windows =
        data.windows.span().slice(first, std::min(kWindowsAtOnce, data.size() - first));
    const AttentionReader::Reading reading = reader.read(windows);
    for (std::size_t i = 0; i < windows.count; ++i) {
      const auto row = [&](std::span<const float> all) { return all.subspan(i * length, length); };
      const std::uint8_t label = data.labels[first + i];
      active.push_back(active_bases(row(reading.mean)));
      add_share(row(reading.mean), totals[label], profiles[label]);
      if (label == 0) continue;
      counts.add(windows[i], active.back());
      uneven += unevenness(row(reading.mean), length) / static_cast<double>(totals[1]);
      for (std::size_t m = 0; m < members.size(); ++m) {
        members[m].counts.add(windows[i], active_bases(row(reading.members[m])));
        add_share(row(reading.members[m]), totals[1], members[m].profile);
      }
    }
    progress.advance(static_cast<double>(windows.count) / data.size(),
                     with_commas(active.size()) + " windows");
  }
}

}  // namespace sixma
