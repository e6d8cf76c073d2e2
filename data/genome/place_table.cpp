#include "data/genome/place_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <numeric>
#include <ranges>
#include <utility>

#include "data/io/text.hpp"

namespace sixma {
namespace {

constexpr char kSeparators[] = {'\t', kBlanks, ',', ';'};

std::string_view without_empty_cells(std::string_view line) {
  return line.substr(std::min(line.find_first_not_of(" \t;,\""), line.size()));
}

std::string_view without_hashes(std::string_view line) {
  return line.starts_with('#') ? line.substr(std::min(line.find_first_not_of("# "), line.size())) : line;
}

// Thousands of samples may follow the columns of VCF.
std::string_view first_columns(std::string_view line, std::size_t count) {
  std::size_t end = 0;
  for (std::size_t column = 0; column <= count && end < line.size(); ++column) end = line.find('\t', end + 1);
  return line.substr(0, end);
}

// As in "Table 1". The names of contigs are short, have a digit or start with "chr".
bool is_plain_word(std::string_view text) {
  return text.size() > 4 && !lower_case(text).starts_with("chr") &&
         std::ranges::all_of(text, [](unsigned char letter) { return std::isalpha(letter) != 0; });
}

// A row with a mistake in it, as against a title, which may have a number too.
bool looks_like_row(std::string_view line) {
  return std::ranges::any_of(kSeparators, [&](char separator) {
    Fields cells(separator);
    cells.split(line);
    const bool in_columns = separator == kBlanks ? cells.size() == 2 && !is_plain_word(cells[0])
                                                 : cells.size() > (separator == '\t' ? 1 : 2);
    // As in "Peaks, rep 1, 2024".
    const bool is_phrase =
        is_plain_word(cells[0]) && line.find(", ") == cells[0].size() && !is_numeric(cells[1]);
    return in_columns && !is_phrase && std::any_of(cells.begin() + 1, cells.end(), parse_position);
  });
}

}  // namespace

bool PlaceTable::next() {
  while (const auto line = next_line()) {
    if (line->starts_with("##FASTA")) break;
    if (take_comment(*line)) continue;
    if (format_ == 0 ? start(*line) : resume(*line)) {
      if (quote_open_) {
        cells_.split_row(*line, lines_);
        arrange();
      }
      return true;
    }
    if (!titles_.contains(*line)) take_title(*line);
  }
  return false;
}

void PlaceTable::require_row_or_header() const {
  if (format_ == 0 && header_.empty() && !titles_.empty()) fail_as_no_row(last_title_line_, last_title_);
}

std::uint64_t PlaceTable::from_zero(std::uint64_t start) const {
  if (!counts_from_one_) return start;
  if (start == 0)
    lines_.fail("the start is 0, but the header shows that this table counts from 1; give plain BED");
  return start - 1;
}

std::optional<std::string_view> PlaceTable::next_line() {
  if (!formats_.columns_read) return lines_.next();
  while (!lines_.line_ended() && lines_.next_piece()) {
  }
  return lines_.next_piece();
}

bool PlaceTable::take_comment(std::string_view line) {
  const std::string_view text = without_empty_cells(line);
  if (text.empty() || text.starts_with("##")) return true;
  if (starts_comment(text)) {
    if (format_ == 0 && (header_.empty() || header_is_comment_) && take_header(without_hashes(line)))
      header_is_comment_ = true;
    return true;
  }
  // Picard's interval lists are BED but for this header and their starts.
  if (format_ == 0 && (text.starts_with("@HD\t") || text.starts_with("@SQ\t"))) {
    counts_from_one_ = true;
    return true;
  }
  return (text.starts_with("track ") || text.starts_with("browser ")) &&
         (format_ == 0 || text.find('\t') == std::string_view::npos);
}

int PlaceTable::arrange() {
  if (!order_.empty()) arranged_.arrange(cells_, order_);
  return formats_.format_of(row());
}

bool PlaceTable::split(std::string_view line, char separator) {
  // Runs of blanks would swallow an empty cell, and shift the columns after it.
  if (separator == kBlanks && trimmed(line).find("\t\t") != std::string_view::npos) return false;
  cells_.set_separator(separator);
  quote_open_ = !cells_.split(line);
  return true;
}

bool PlaceTable::resume(std::string_view line) {
  const auto fits = [&](char separator) {
    const bool cut = formats_.columns_read && separator == '\t' && order_.empty();
    if (!split(cut ? first_columns(line, *formats_.columns_read) : line, separator) || arrange() != format_)
      return false;
    separator_ = separator;
    return true;
  };
  return fits(separator_) || std::ranges::any_of(kSeparators, fits);
}

// Older bedMethyl mixes tabs and spaces, and would pass for BED if it were cut at tabs alone.
bool PlaceTable::start(std::string_view line) {
  int best = 0;
  for (const char separator : kSeparators) {
    const int format = try_first_row(line, separator);
    if (format <= best) continue;
    best = format;
    separator_ = separator;
  }
  if (best == 0) return false;
  format_ = try_first_row(line, separator_);
  if (std::ranges::equal(order_, std::views::iota(std::size_t{0}, kMostPlaceColumns))) order_.clear();
  counts_from_one_ = counts_from_one_ || shows_counting_from_one(names_, cells_);
  Fields title(separator_);
  title.split(last_title_);
  if (last_title_ != header_ && title.size() == cells_.size() && title[0] == cells_[0])
    fail_as_no_row(last_title_line_, last_title_);
  return true;
}

int PlaceTable::try_first_row(std::string_view line, char separator) {
  if (!split(line, separator) || numbers_columns(cells_)) return 0;
  names_.set_separator(separator);
  names_.split(header_);
  if (header_.empty() || (header_is_comment_ && names_.size() != cells_.size())) names_.split(last_title_);
  choose_order();
  const int format = arrange();
  // R leaves the column of row names out of the header, and pandas leaves its name empty.
  const bool header_is_short = !names_.empty() && names_.size() + 1 == cells_.size();
  const bool numbered = parse_number<std::uint64_t>(cells_[0]).has_value();
  if (!header_is_short && (!order_.empty() || !numbered)) return format;

  std::vector<std::size_t> unshifted = order_;
  if (order_.empty()) {
    order_.resize(kMostPlaceColumns);
    std::iota(order_.begin(), order_.end(), 0);
  }
  for (std::size_t& column : order_) column += static_cast<std::size_t>(column != Fields::kAbsent);
  const int shifted = arrange();
  const bool announced = header_is_short || (names_.size() == cells_.size() && names_[0].empty());
  if (shifted != 0 && (format == 0 || (numbered && is_row_number(line, announced)))) {
    if (header_is_short) names_.add_first();
    return shifted;
  }
  order_ = std::move(unshifted);
  return arrange();
}

void PlaceTable::choose_order() {
  order_.clear();
  for (const PlaceColumns columns : formats_.headers) {
    std::vector<std::size_t> order = column_order(names_, columns);
    // BED stays BED, also if further columns are named as GFF's are.
    const bool unmoved = order.size() > 2 && order[0] == 0 && order[1] == 1 && order[2] == 2;
    if (order_.empty() || (unmoved && !shows_counting_from_one(names_, cells_))) order_ = std::move(order);
  }
}

// For a first row that reads with or without its first cell, as where contigs are numbers too.
bool PlaceTable::is_row_number(std::string_view line, bool announced) const {
  constexpr std::uint64_t kMostChromosomes = 99;
  const std::size_t first_cell = line.find_first_of("\t ,;", line.find_first_not_of(' '));
  const auto start = parse_position(row()[1]);
  const auto end = parse_position(row()[2]);
  if (lines_.head().starts_with(line.substr(0, first_cell + 1)) || (end && start > end)) return false;
  const std::uint64_t chromosome = parse_number<std::uint64_t>(row()[0]).value_or(0);
  if (!announced && end && chromosome > 0 && chromosome <= kMostChromosomes)
    lines_.fail(
        "it is ambiguous whether column 1 holds contigs or row numbers; remove the row numbers, or add a "
        "header with chrom, start and end");
  return announced;
}

bool PlaceTable::take_header(std::string_view line) {
  const bool is_header = std::ranges::any_of(kSeparators, [&](char separator) {
    names_.set_separator(separator);
    names_.split(line);
    choose_order();
    return !order_.empty();
  });
  if (is_header) header_ = line;
  return is_header;
}

// Under a header, a line with a cell for each column is meant as a row, unless it gives units.
bool PlaceTable::fills_header(std::string_view line) {
  return !header_.empty() && std::ranges::any_of(kSeparators, [&](char separator) {
    names_.set_separator(separator);
    names_.split(header_);
    return split(line, separator) && names_.size() > 2 && cells_.size() >= names_.size() &&
           !plain_name(cells_[0]).empty();
  });
}

void PlaceTable::take_title(std::string_view line) {
  constexpr std::size_t kMostTitles = 1000;
  if (line.starts_with('>')) lines_.fail(fmt::format("this is FASTA; {}", formats_.remedy));
  const bool pandas_header = std::ranges::any_of(
      kSeparators, [&](char separator) { return split(line, separator) && numbers_columns(cells_); });
  title_bytes_ += line.size();
  if (format_ != 0 || titles_.size() == kMostTitles || title_bytes_ > LineReader::kLongestLine ||
      (looks_like_row(line) && !pandas_header))
    fail_as_no_row(lines_.line_number(), line);
  if (take_header(line))
    header_is_comment_ = false;
  else if (fills_header(line))
    fail_as_no_row(lines_.line_number(), line);
  titles_.emplace(line);
  last_title_ = line;
  last_title_line_ = lines_.line_number();
}

void PlaceTable::fail_as_no_row(std::uint64_t number, std::string_view line) const {
  const bool follows_rows = format_ != 0 && number == lines_.line_number();
  lines_.fail_at(number, fmt::format("{} is not {}{}; {}", excerpt(line), formats_.row_name,
                                     follows_rows ? " like the rows above" : "", formats_.remedy));
}

}  // namespace sixma
