#include "model/interpret/active_motifs.hpp"

#include <algorithm>

#include "model/attention/focus.hpp"

namespace sixma {

std::string motif_letters(MotifCode code, int width) {
  std::string letters(width, ' ');
  for (int i = width - 1; i >= 0; --i, code >>= 2) letters[i] = kBaseLetters[code & 3];
  return letters;
}

ActiveBases active_bases(std::span<const float> attention) {
  ActiveBases active;
  for (std::size_t p = 0; p < attention.size(); ++p)
    active[p] = is_active(attention[p], static_cast<int>(attention.size()));
  return active;
}

void ActiveCounts::add(PackedWindow window, const ActiveBases& active) {
  ++added_;
  for_each_motif(window, length_, active, width_, [&](MotifCode code, int, bool all_active) {
    if (!all_active) return;
    Tally& tally = tallies_[code];
    if (tally.last_window != added_) tally = {tally.windows + 1, added_};
  });
}

std::size_t ActiveCounts::windows_with(MotifCode code) const {
  const auto found = tallies_.find(code);
  return found == tallies_.end() ? 0 : found->second.windows;
}

std::vector<MotifCode> ActiveCounts::top(std::size_t most) const {
  using Entry = std::pair<MotifCode, Tally>;
  std::vector<Entry> best(std::min(most, tallies_.size()));
  std::ranges::partial_sort_copy(tallies_, best, [&](const Entry& a, const Entry& b) {
    if (a.second.windows != b.second.windows) return a.second.windows > b.second.windows;
    return motif_letters(a.first, width_) < motif_letters(b.first, width_);
  });
  std::vector<MotifCode> codes(best.size());
  std::ranges::transform(best, codes.begin(), &Entry::first);
  return codes;
}

}  // namespace sixma
