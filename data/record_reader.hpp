#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/fasta_reader.hpp"
#include "data/io/fields.hpp"
#include "data/io/line_reader.hpp"
#include "data/window_layout.hpp"

namespace sixma {

// A record as it was written. Its views last until the next is read.
struct Record {
  std::string_view id;       // Empty if the file gives none.
  std::string_view letters;  // At most the first RecordReader::kMostLetters.
  std::uint64_t length = 0;
  std::optional<std::string_view> label{};
};

// The short sequences of one file: FASTA, a table, or one a line.
class RecordReader {
 public:
  static constexpr std::size_t kMostLetters = 1024;

  RecordReader(const Input& input, bool needs_labels);
  RecordReader(const RecordReader&) = delete;
  RecordReader& operator=(const RecordReader&) = delete;

  // Null after the last. A file without records is an error.
  const Record* next();
  // Call it once for each record. The text, if any, with which this one shows that an unnamed column holds
  // labels of both classes. One class alone shows nothing: a column of 1s may be the chromosome.
  std::optional<std::string_view> second_class();
  const LineReader& lines() const { return lines_; }
  // Throws `problem` as the end of a sentence about the last record.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  bool read_fasta();
  bool read_row();
  void split_header();

  LineReader lines_;
  WindowLayout layout_;
  FastaReader fasta_{lines_};
  Fields fields_;
  Record record_;
  std::uint64_t count_ = 0;
  std::string letters_;
  std::string header_words_;
  std::vector<std::optional<bool>> first_classes_;  // Of each label-like column.
};

}  // namespace sixma
