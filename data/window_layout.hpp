// Works out from the head of a file how it holds its windows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/io/fields.hpp"
#include "data/io/line_reader.hpp"

namespace sixma {

struct WindowLayout {
  bool fasta = false;
  std::uint64_t title_lines = 0;  // Above a table's first row, with its header.
  char separator = kBlanks;
  std::size_t sequence_column = 0;
  std::string sequence_name{};  // Empty without a header.
  std::optional<std::size_t> id_column{};
  // For FASTA, among the words of split_fasta_header.
  std::optional<std::size_t> label_column{};
  // Without that, those that may be labels all the same.
  std::vector<std::size_t> label_like_columns{};
};

// Unless `needs_labels`, only a column that is named as such counts as the labels.
WindowLayout find_window_layout(const LineReader& lines, bool needs_labels);

// Cuts headers such as `seq7|1|train` and `seq7 label=1` into words, which point into `header`.
void split_fasta_header(std::string& header, Fields& words);

}  // namespace sixma
