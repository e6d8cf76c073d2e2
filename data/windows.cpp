#include "data/windows.hpp"

#include <array>

namespace sixma {
namespace {

constexpr std::uint8_t kNotABase = 4;

constexpr std::array<std::uint8_t, 256> kCodes = [] {
  std::array<std::uint8_t, 256> codes{};
  codes.fill(kNotABase);
  for (std::uint8_t code = 0; code < 4; ++code)
    codes[kBaseLetters[code]] = codes[kBaseLetters[code] - 'A' + 'a'] = code;
  return codes;
}();

}  // namespace

bool Windows::try_append(std::string_view letters) {
  const std::size_t start = words_.size();
  words_.resize(start + words_for(length_));
  std::uint64_t seen = 0;
  for (int p = 0; p < length_; ++p) {
    const std::uint64_t code = kCodes[static_cast<unsigned char>(letters[p])];
    words_[start + p / 64].low |= (code & 1) << p % 64;
    words_[start + p / 64].high |= (code >> 1 & 1) << p % 64;
    seen |= code;
  }
  if (seen >= kNotABase) words_.resize(start);
  return seen < kNotABase;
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
