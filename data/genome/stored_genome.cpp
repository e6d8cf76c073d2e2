#include "data/genome/stored_genome.hpp"

#include <algorithm>
#include <span>

#include "data/io/temporary_path.hpp"
#include "data/letters.hpp"

namespace sixma {
namespace {

// 64 letters.
struct Word {
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  std::uint64_t unknown = 0;
};

}  // namespace

StoredGenome::StoredGenome(const Input& genome) : name_(genome.name()), words_(scratch_folder()) {
  ContigReader reader(genome);
  std::string letters;
  const auto store = [&] {
    const PackedLetters packed = pack_letters(letters);
    const Word word{packed.bases.low, packed.bases.high, packed.unknown};
    words_.append(std::as_bytes(std::span(&word, 1)));
    letters.clear();
  };
  while (reader.next_contig()) {
    const std::uint64_t first_word = words_.size() / sizeof(Word);
    for (auto more = reader.next_letters(64); !more.empty();
         more = reader.next_letters(64 - letters.size())) {
      letters += more;
      if (letters.size() == 64) store();
    }
    store();
    const Contig& contig = reader.contigs().back();
    places_[contig.name] = {first_word, static_cast<std::int64_t>(contig.length)};
  }
  contigs_ = reader.contigs();
}

std::string StoredGenome::letters(const std::string& contig, std::int64_t begin, std::size_t count) const {
  std::string text(count, 'N');
  const Place& place = places_.at(contig);
  const std::int64_t from = std::max<std::int64_t>(begin, 0);
  const std::int64_t to = std::min(begin + std::ssize(text), place.length);
  if (from >= to) return text;
  std::vector<Word> words((to - 1) / 64 - from / 64 + 1);
  words_.read((place.first_word + from / 64) * sizeof(Word), std::as_writable_bytes(std::span(words)));
  for (std::int64_t position = from; position < to; ++position) {
    const Word& word = words[position / 64 - from / 64];
    const BasePlanes bases{word.low, word.high};
    const int bit = static_cast<int>(position % 64);
    if ((word.unknown >> bit & 1) == 0) text[position - begin] = kBaseLetters[PackedWindow{&bases}.base(bit)];
  }
  return text;
}

}  // namespace sixma
