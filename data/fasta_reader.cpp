#include "data/fasta_reader.hpp"

#include <algorithm>

#include "data/io/text.hpp"
#include "data/letters.hpp"
#include "data/windows.hpp"

namespace sixma {

bool FastaReader::next_record() {
  for (std::string_view rest = next_letters(); !rest.empty(); rest = next_letters())
    if (header_line_ == 0 && rest.size() >= kShortestWindow && only_bases(rest))
      lines_.fail("this sequence has no header, so the file is not FASTA; add a line such as >Chr1 above it");
  if (!next_header_) return false;
  header_ = *next_header_;
  header_line_ = lines_.line_number();
  next_header_.reset();
  return true;
}

std::string_view FastaReader::next_letters() {
  while (!next_header_) {
    const bool starts_line = lines_.line_ended();
    const std::optional<std::string_view> piece = lines_.next_piece();
    if (!piece) break;
    const std::string_view text = trimmed(*piece);
    if (text.empty()) continue;
    if (starts_line && (text[0] == '>' || text[0] == ';' || text[0] == '#')) {
      if (!lines_.line_ended())
        lines_.fail("the header is over a megabyte long; start the sequence on a new line");
      if (text[0] == '>') next_header_ = trimmed(text.substr(1));
      continue;
    }
    if (text.find(' ') == std::string_view::npos && text.find('\t') == std::string_view::npos) return text;
    without_blanks_ = text;
    std::erase_if(without_blanks_, is_blank);
    return without_blanks_;
  }
  return {};
}

std::string_view FastaReader::id() const {
  return {header_.begin(), std::ranges::find_if(header_, is_blank)};
}

}  // namespace sixma
