#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "data/calls/mark.hpp"
#include "data/genome/place_table.hpp"
#include "data/io/line_reader.hpp"
#include "kernels/packed_stretch.hpp"

namespace sixma {

// A row can look like several formats, and is taken as the last of them.
enum class CallFormat { kBed = 1, kGff, kBedMethyl };

std::string_view name_of(CallFormat format);

// What one row says of one base. A value that the row leaves out is empty.
struct Call {
  std::string_view contig;     // Lasts until the next row is read.
  std::uint64_t position = 0;  // 0-based.
  std::optional<Strand> strand{};
  bool of_mark = true;  // False for another modification, or one that the caller could not name.
  std::optional<double> score{};
  std::optional<double> coverage{};
  std::optional<double> fraction{};  // From 0 to 1.
};

// PacBio's modifications.gff, modkit's bedMethyl or BED, told apart by the first row. Rows may come in any
// order.
class CallReader {
 public:
  // A file without rows is an error.
  CallReader(const Input& input, Modification mark);

  CallFormat format() const { return static_cast<CallFormat>(table_.format()); }
  // Empty after the last.
  std::optional<Call> next();
  const LineReader& lines() const { return lines_; }

 private:
  struct LevelColumn {
    std::size_t column;
    double unmodified;  // The highest level that counts as such.
  };

  Call parse_gff() const;
  Call parse_bed() const;
  void refuse_levels(bool has_strand) const;
  bool names_mark(std::string_view name) const;
  std::uint64_t position_in(std::size_t column) const;
  std::optional<Strand> strand_in(std::size_t column) const;
  std::optional<double> number(std::string_view text, std::string_view what, double most) const;
  const Fields& row() const { return table_.row(); }

  LineReader lines_;
  PlaceTable table_;
  Modification mark_;
  std::vector<LevelColumn> level_columns_;  // Where the header names a label or a level of methylation.
  std::vector<std::size_t> mark_columns_;   // Those that may name the mark, beside BED's fourth.
  bool row_waits_ = true;
};

}  // namespace sixma
