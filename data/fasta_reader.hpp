#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "data/io/line_reader.hpp"

namespace sixma {

// FASTA records of any length, in pieces. A title above the first header and `;` or `#` comments are passed
// over.
class FastaReader {
 public:
  explicit FastaReader(LineReader& lines) : lines_(lines) {}

  // Moves to the next record, past what is left of this one. False at the end.
  bool next_record();
  // The record's next letters, without blanks. Empty at its end.
  std::string_view next_letters();

  // Without the `>`.
  const std::string& header() const { return header_; }
  // The header's first word.
  std::string_view id() const;
  std::uint64_t header_line() const { return header_line_; }

 private:
  LineReader& lines_;
  std::string header_;
  std::uint64_t header_line_ = 0;
  std::optional<std::string_view> next_header_;
  std::string without_blanks_;
};

}  // namespace sixma
