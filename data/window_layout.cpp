#include "data/window_layout.hpp"

#include <algorithm>
#include <span>
#include <stdexcept>
#include <vector>

#include "data/io/text.hpp"
#include "data/letters.hpp"
#include "data/table_sample.hpp"

namespace sixma {
namespace {

using Row = TableSample::Row;
using Lines = std::span<const std::string>;

constexpr std::size_t kSampleLines = 1000;
constexpr std::string_view kSeparators = "\t,;|";

std::vector<std::string> first_lines(const LineReader& lines) {
  std::string_view text = lines.head();
  // A last line that is cut short is left out, unless it is most of what there is.
  if (const std::size_t end = text.rfind('\n');
      text.size() == LineReader::kLongestLine && end > text.size() / 2)
    text = text.substr(0, end);
  LineReader head(Input(lines.name(), text));
  std::vector<std::string> sample;
  for (std::size_t filled = 0; filled < kSampleLines;) {
    const auto line = head.next_piece();
    if (!line) break;
    sample.emplace_back(*line);
    filled += static_cast<std::size_t>(!trimmed(*line).empty());
  }
  return sample;
}

// The separator beside the line's first sequence, if it has one.
std::optional<char> separator_beside(std::string_view line, WordTest is_sequence) {
  for (std::size_t start = 0, end = 0; start < line.size(); start = end + 1) {
    end = std::min(line.find_first_of("\t,;| \"", start), line.size());
    if (!is_sequence(line.substr(start, end - start))) continue;
    const std::size_t after = line.find_first_not_of(" \"", end);
    const std::size_t before = line.substr(0, start).find_last_not_of(" \"");
    for (const std::size_t place : {before, after})
      if (place < line.size() && kSeparators.find(line[place]) != std::string_view::npos) return line[place];
    return kBlanks;
  }
  return std::nullopt;
}

// Takes the header from the rows above the first that has a sequence, and returns the number of lines above
// the data. A faulty first record must be reported, not passed over as a title.
std::size_t take_header(std::span<Row> above, std::size_t column, char separator, TableSample& sample) {
  const std::size_t width = sample.rows[0].size();
  const auto fits = [&](const Row& row) {
    return row.size() == width || (separator != kBlanks && row.size() > 1);
  };
  for (std::size_t line = above.size(); line-- > 0;) {
    Row& row = above[line];
    // R leaves the column of row names out of the header.
    if (row.size() + 1 == width && column > 0 && names_sequences(cell(row, column - 1)) &&
        !names_sequences(cell(row, column)))
      row.insert(row.begin(), "");
    if (fits(row) && names_sequences(cell(row, column))) {
      sample.header = row;
      return line + 1;
    }
  }
  std::size_t title_lines = above.size();
  for (std::size_t line = above.size(); line-- > 0 && sample.header.empty();) {
    const Row& row = above[line];
    if (row.empty() || !fits(row) || starts_comment(row[0])) continue;
    const bool has_label =
        std::ranges::any_of(row, [](const auto& text) { return parse_label(text).has_value(); });
    const std::string_view text = cell(row, column);
    const bool window_sized =
        text.size() > kLongestName && text.size() == cell(sample.rows[0], column).size();
    // pandas heads its columns with their numbers.
    if (only_bases(text) || is_spreadsheet_error(text) ||
        (window_sized && text.find(' ') == std::string_view::npos) ||
        (has_label && !parse_number<int>(text))) {
      title_lines = line;
    } else {
      sample.header = row;
      // What lies between it and the first sequence are records that have none.
      if (separator != kBlanks && row.size() == width) title_lines = line + 1;
    }
  }
  return title_lines;
}

WindowLayout table_layout(TableSample sample, Lines lines, std::size_t first_row, WordTest is_sequence,
                          char separator, bool needs_labels) {
  WindowLayout layout{.separator = separator};
  std::vector<Row> above;
  Fields fields(separator);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    const bool whole_row = fields.split(lines[line]);
    if (line < first_row)
      above.emplace_back(fields.begin(), fields.end());
    else if (line == first_row || (whole_row && !starts_comment(lines[line])))
      sample.add(fields);
  }
  if (sample.rows.empty()) return layout;
  const Row& first = sample.rows[0];
  layout.title_lines =
      take_header(above, std::ranges::find_if(first, is_sequence) - first.begin(), separator, sample);
  layout.sequence_column = sample.sequence_column(is_sequence);
  layout.sequence_name = cell(sample.header, layout.sequence_column);
  layout.label_column =
      needs_labels ? sample.label_column(layout.sequence_column) : sample.named_label_column();
  if (!layout.label_column) layout.label_like_columns = sample.label_like_columns();
  layout.id_column = sample.id_column(layout.sequence_column, layout.label_column);
  return layout;
}

WindowLayout fasta_layout(TableSample sample, Lines lines, bool needs_labels) {
  constexpr std::size_t kMostWords = 1000;  // More are a description, which must not fail as a table would.
  Fields words(kBlanks);
  for (const std::string& line : lines) {
    if (!trimmed(line).starts_with('>')) continue;
    std::string header(trimmed(line).substr(1));
    split_fasta_header(header, words);
    if (needs_labels || words.size() <= kMostWords) sample.add(words);
  }
  if (!needs_labels) return {.fasta = true, .label_like_columns = sample.label_like_columns()};
  return {.fasta = true, .label_column = sample.label_column(std::nullopt)};
}

bool is_fastq(Lines lines) {
  return lines.size() > 2 && lines[0].starts_with('@') && only_bases(lines[1]) && lines[2].starts_with('+');
}

// A table's ids may start with > too, but then the sequence is on the same line and on no line of its own.
bool starts_fasta(Lines lines) {
  if (!trimmed(lines[0]).starts_with('>')) return false;
  return lines[0].size() > LineReader::kLongestLine / 2 || !separator_beside(lines[0], looks_like_sequence) ||
         std::ranges::any_of(lines, [](const std::string& line) { return only_bases(trimmed(line)); });
}

}  // namespace

WindowLayout find_window_layout(const LineReader& lines, bool needs_labels) {
  const std::vector<std::string> head = first_lines(lines);
  if (is_fastq(head)) lines.fail_at(1, "this is FASTQ; convert it to FASTA, as `seqtk seq -A` does");
  // Windows that are too short to look like sequences still get the message about their length.
  for (const WordTest is_sequence : {looks_like_sequence, only_bases})
    for (std::size_t line = 0; line < head.size(); ++line) {
      if (starts_fasta(Lines(head).subspan(line))) return fasta_layout({lines.name()}, head, needs_labels);
      const std::optional<char> separator = separator_beside(head[line], is_sequence);
      const bool is_comment = head[line].starts_with('#') && separator == kBlanks;
      if (separator && !is_comment &&
          (is_sequence == looks_like_sequence || separator != kBlanks || only_bases(trimmed(head[line]))))
        return table_layout({lines.name()}, head, line, is_sequence, *separator, needs_labels);
    }
  const auto filled =
      std::ranges::find_if(head, [](const std::string& line) { return !trimmed(line).empty(); });
  if (filled == head.end()) throw std::runtime_error(lines.name() + " is empty; give a file with sequences");
  lines.fail_at(
      filled - head.begin() + 1,
      excerpt(*filled) + " is not DNA, and no sequence follows it; give FASTA, a table or one window a line");
}

void split_fasta_header(std::string& header, Fields& words) {
  std::ranges::replace_if(header, [](char c) { return c == '|' || c == ',' || c == ';' || c == '='; }, ' ');
  words.split(header);
}

}  // namespace sixma
