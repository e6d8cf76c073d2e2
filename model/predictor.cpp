#include "model/predictor.hpp"

#include <algorithm>

#include "engine/devices.hpp"

namespace sixma {

void Predictor::scan(const PackedStretch& stretch, float threshold, std::vector<SiteCall>& calls) {
  constexpr std::size_t kBatchWords = 2048;
  TableOps& host = cpu_backend().table_ops();
  std::vector<std::uint32_t> offsets(64 * std::min(kBatchWords, stretch.word_count));
  std::vector<BasePlanes> windows;
  calls.clear();
  for (std::size_t word = 0; word < stretch.word_count; word += kBatchWords) {
    const int words = static_cast<int>(std::min(kBatchWords, stretch.word_count - word));
    const int count = host.list_sites(stretch, word, words, offsets.data());
    if (count == 0) continue;
    windows.resize(count * words_for(stretch.window_length));
    host.cut_windows(stretch, offsets.data(), count, windows.data());
    const std::vector<float> scores =
        score({windows.data(), static_cast<std::size_t>(count), stretch.window_length});
    for (int i = 0; i < count; ++i)
      if (scores[i] >= threshold) calls.push_back({offsets[i], stretch.strand(offsets[i]), scores[i]});
  }
}

}  // namespace sixma
