#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "data/genome/place_columns.hpp"
#include "data/io/fields.hpp"
#include "data/io/line_reader.hpp"

namespace sixma {

// What a reader of regions, calls or variants expects of its rows.
struct PlaceFormats {
  // Which format a row has, or 0 for none. Where separators disagree, the highest wins.
  int (*format_of)(const Fields& row);
  std::span<const PlaceColumns> headers;
  std::string_view row_name;  // As in "is not a region".
  std::string_view remedy;
  // If set, no later column is read, and a line may have any length.
  std::optional<std::size_t> columns_read{};
};

// The rows of BED, GFF or VCF, also as spreadsheets, R and pandas save them: with any separator, titles, a
// header that moves columns, or row numbers. The first row settles the format.
class PlaceTable {
 public:
  PlaceTable(LineReader& lines, const PlaceFormats& formats) : lines_(lines), formats_(formats) {}
  PlaceTable(const PlaceTable&) = delete;
  PlaceTable& operator=(const PlaceTable&) = delete;

  // False after the last.
  bool next();
  // With the format's columns in the format's order.
  const Fields& row() const { return order_.empty() ? cells_ : arranged_; }
  // As in the genome, a contig goes by its first word.
  std::string_view contig() const { return row()[0].substr(0, row()[0].find(' ')); }
  // The header, if any, and the row, with their columns as they were written.
  const Fields& names() const { return names_; }
  const Fields& cells() const { return cells_; }

  int format() const { return format_; }
  // The 0-based place of a start in BED's column. Some tables that look like BED show that they count from 1.
  std::uint64_t from_zero(std::uint64_t start) const;
  // For a format that may have no rows. Throws if there were only titles, so that this is some other file.
  void require_row_or_header() const;

 private:
  std::optional<std::string_view> next_line();
  bool take_comment(std::string_view line);
  bool split(std::string_view line, char separator);
  int arrange();
  bool resume(std::string_view line);
  bool start(std::string_view line);
  int try_first_row(std::string_view line, char separator);
  void choose_order();
  bool is_row_number(std::string_view line, bool announced) const;
  bool take_header(std::string_view line);
  bool fills_header(std::string_view line);
  void take_title(std::string_view line);
  [[noreturn]] void fail_as_no_row(std::uint64_t number, std::string_view line) const;

  LineReader& lines_;
  PlaceFormats formats_;
  Fields cells_{'\t'};
  Fields arranged_{'\t'};
  Fields names_{'\t'};
  char separator_ = '\t';
  std::vector<std::size_t> order_;  // Empty if no column is moved.
  bool quote_open_ = false;
  int format_ = 0;
  bool counts_from_one_ = false;

  std::string header_;
  bool header_is_comment_ = false;
  std::string last_title_;
  std::uint64_t last_title_line_ = 0;
  std::set<std::string, std::less<>> titles_;  // They come again where files were joined.
  std::size_t title_bytes_ = 0;
};

}  // namespace sixma
