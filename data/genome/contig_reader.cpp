#include "data/genome/contig_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "data/io/text.hpp"
#include "data/letters.hpp"

namespace sixma {
namespace {

constexpr std::array<std::uint8_t, 256> kForeign = [] {
  std::array<std::uint8_t, 256> foreign{};
  foreign.fill(1);
  for (const char letter : kDnaLetters) foreign[letter] = 0;
  foreign['X'] = foreign['x'] = 0;
  return foreign;
}();

std::uint8_t is_foreign(char letter) { return kForeign[static_cast<unsigned char>(letter)]; }

// "Chr01", "chr1" and "1" all give "1".
std::string bare_name(std::string_view name) {
  std::string bare = lower_case(name);
  if (bare.starts_with("chr")) bare.erase(0, 3);
  return bare.erase(0, bare.find_first_not_of('0'));
}

}  // namespace

bool ContigReader::next_contig() {
  while (!contigs_.empty() && !next_letters(LineReader::kLongestLine).empty()) {
  }
  if (!fasta_.next_record()) {
    if (!contigs_.empty()) return false;
    throw std::runtime_error(lines_.name() + (lines_.line_number() == 0 ? " is empty" : " is not FASTA") +
                             "; give DNA sequences, each under a line such as >Chr1");
  }
  const std::string name(fasta_.id());
  if (name.empty()) lines_.fail("the contig has no name; add one after the >");
  if (!names_.insert(name).second)
    lines_.fail("a second contig is named " + excerpt(name) +
                "; give each header a first word of its own, so that positions are not ambiguous");
  contigs_.push_back({name});
  return true;
}

std::string_view ContigReader::next_letters(std::size_t most) {
  if (unread_.empty()) {
    unread_ = fasta_.next_letters();
    check_letters();
  }
  const std::string_view letters = unread_.substr(0, most);
  unread_.remove_prefix(letters.size());
  contigs_.back().length += letters.size();
  return letters;
}

void ContigReader::check_letters() const {
  std::uint8_t any = 0;
#pragma GCC unroll 8
  for (const char letter : unread_) any |= is_foreign(letter);
  if (any == 0) return;
  const std::size_t place = std::ranges::find_if(unread_, is_foreign) - unread_.begin();
  lines_.fail(
      fmt::format("contig {} is not DNA: it has {} at position {}; give A, C, G, T or IUPAC codes, not "
                  "protein or other text",
                  excerpt(contigs_.back().name), excerpt(unread_.substr(place, 1)),
                  with_commas(contigs_.back().length + place + 1)));
}

std::vector<Contig> list_contigs(const Input& genome) {
  ContigReader reader(genome);
  while (reader.next_contig()) {
  }
  return reader.contigs();
}

std::string unknown_contig_message(std::string_view source, std::string_view name, std::string_view genome,
                                   const std::vector<Contig>& contigs) {
  constexpr std::size_t kShown = 4;
  const std::string bare = bare_name(name);
  const auto alike =
      std::ranges::find(contigs, bare, [](const Contig& contig) { return bare_name(contig.name); });
  std::vector<std::string> shown;
  if (alike != contigs.end()) shown.push_back(excerpt(alike->name));
  for (auto contig = contigs.begin(); contig != contigs.end() && shown.size() < kShown; ++contig)
    if (contig != alike) shown.push_back(excerpt(contig->name));
  return fmt::format(
      "{} names the contig {}, but {} has {}{}; use the genome's names, or leave that contig out", source,
      excerpt(name), genome, fmt::join(shown, ", "),
      contigs.size() > shown.size() ? " and " + with_commas(contigs.size() - shown.size()) + " more" : "");
}

}  // namespace sixma
