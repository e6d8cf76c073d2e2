#include "data/windows.hpp"

#include "data/letters.hpp"

namespace sixma {

bool Windows::try_append(std::string_view letters) {
  const std::size_t start = words_.size();
  std::uint64_t unknown = 0;
  for (int first = 0; first < length_; first += 64) {
    const PackedLetters packed = pack_letters(letters.substr(0, length_).substr(first, 64));
    words_.push_back(packed.bases);
    unknown |= packed.unknown;
  }
  if (unknown != 0) words_.resize(start);
  return unknown == 0;
}

std::string Windows::letters(std::size_t i) const {
  std::string text(length_, ' ');
  for (int p = 0; p < length_; ++p) text[p] = kBaseLetters[(*this)[i].base(p)];
  return text;
}

Windows Windows::select(Rows rows) const {
  Windows selected(length_);
  selected.words_.reserve(rows.size() * words_for(length_));
  for (const std::uint32_t row : rows) selected.append((*this)[row]);
  return selected;
}

}  // namespace sixma
