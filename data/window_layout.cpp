#include "data/window_layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <span>
#include <stdexcept>
#include <vector>

#include "data/text.hpp"
#include "data/windows.hpp"

namespace sixma {
namespace {

using Row = std::vector<std::string>;
using Columns = std::vector<std::size_t>;
using Names = std::span<const std::string_view>;

constexpr std::size_t kSampleLines = 1000;
constexpr std::size_t kMostColumns = 20'000;
constexpr std::string_view kSeparators = "\t,;|";
constexpr std::string_view kSequenceNames[] = {"sequence", "sequences", "seq",     "seqs", "dnasequence",
                                               "window",   "dna",       "context", "data", "text"};
constexpr std::string_view kLabelNames[] = {"label", "labels", "class", "target", "y"};
constexpr std::string_view kIdNames[] = {"id",     "seqid",      "sequenceid", "name",
                                         "header", "identifier", "index"};
constexpr std::string_view kPlaceNames[] = {"chrom", "chr", "chromosome", "start", "end", "strand", "fold"};

// The lines of a file's head. The last one may be cut short.
std::vector<std::string> first_lines(const LineReader& lines) {
  LineReader head(Input(lines.name(), lines.head()));
  std::vector<std::string> sample;
  for (std::size_t filled = 0; filled < kSampleLines;) {
    const auto line = head.next_piece();
    if (!line || (!head.line_ended() && filled > 1)) break;
    sample.emplace_back(*line);
    filled += static_cast<std::size_t>(!trimmed(*line).empty());
  }
  return sample;
}

bool only_bases(std::string_view word) {
  return !word.empty() && word.find_first_not_of("ACGTNacgtn") == std::string_view::npos;
}

// The separator beside the line's first word that passes `is_sequence`, if it has such a word.
std::optional<char> separator_beside(std::string_view line, bool (*is_sequence)(std::string_view)) {
  if (trimmed(line).starts_with('#')) return std::nullopt;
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

std::string_view cell(const Row& row, std::size_t column) {
  return column < row.size() ? row[column] : std::string_view{};
}

bool is_one_of(std::string_view name, Names names) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return std::ranges::find(names, plain) != names.end();
}

// The first rows of a table.
struct Sample {
  std::string file;
  Row header;
  std::vector<Row> rows;

  void add(const Fields& fields) {
    if (fields.size() > kMostColumns)
      throw std::runtime_error(
          fmt::format("{} has over {} columns; give one window a row", file, kMostColumns));
    if (!fields.empty()) rows.emplace_back(fields.begin(), fields.end());
  }

  template <typename Test>
  Columns columns_where(Test test) const {
    std::size_t width = header.size();
    for (const Row& row : rows) width = std::max(width, row.size());
    Columns columns;
    for (std::size_t column = 0; column < width; ++column)
      if (test(column)) columns.push_back(column);
    return columns;
  }

  template <typename Test>
  std::size_t count(std::size_t column, Test test) const {
    return std::ranges::count_if(rows,
                                 [&](const Row& row) { return static_cast<bool>(test(cell(row, column))); });
  }

  // The columns with the earliest of `names` that any has.
  Columns named(Names names) const {
    for (std::size_t i = 0; i < names.size(); ++i) {
      Columns found =
          columns_where([&](std::size_t c) { return is_one_of(cell(header, c), names.subspan(i, 1)); });
      if (!found.empty()) return found;
    }
    return {};
  }

  std::size_t only(const Columns& columns, std::string_view role) const {
    if (columns.size() == 1) return columns[0];
    throw std::runtime_error(fmt::format(
        "{}: it is ambiguous whether column {} or {} holds the {}; add a header that names just one '{}'",
        file, columns[0] + 1, columns[1] + 1, role, role));
  }
};

std::size_t find_sequence_column(const Sample& sample, bool (*is_sequence)(std::string_view)) {
  Columns found = sample.columns_where([&](std::size_t c) { return sample.count(c, is_sequence) > 0; });
  if (found.empty()) return 0;  // Reading the first row says what is wrong with it.
  Columns kept = found;
  std::erase_if(kept, [&](std::size_t c) { return !is_one_of(cell(sample.header, c), kSequenceNames); });
  if (!kept.empty()) return sample.only(kept, "sequence");
  kept = found;
  std::erase_if(kept, [&](std::size_t c) { return 2 * sample.count(c, is_sequence) <= sample.rows.size(); });
  return sample.only(kept.empty() ? found : kept, "sequence");
}

std::size_t find_label_column(const Sample& sample, const WindowLayout& layout) {
  const Columns others = sample.columns_where([&](std::size_t c) {
    const std::string_view name = cell(sample.header, c);
    return (layout.fasta || c != layout.sequence_column) && !is_one_of(name, kIdNames) &&
           !is_one_of(name, kPlaceNames);
  });
  std::size_t most = 0;
  for (const std::size_t column : others) most = std::max(most, sample.count(column, parse_label));
  if (others.empty() || (most == 0 && (layout.fasta || others.size() > 1)))
    throw std::runtime_error(
        fmt::format("{} has no labels; give it with --positive or --negative, or add {} with {}", sample.file,
                    layout.fasta ? "to each header a word" : "a column 'label'", kLabelSpellings));
  Columns best = others;
  std::erase_if(best, [&](std::size_t c) { return sample.count(c, parse_label) < most; });
  return sample.only(best, "label");
}

std::optional<std::size_t> find_id_column(const Sample& sample, const WindowLayout& layout) {
  const Columns named = sample.named(kIdNames);
  if (!named.empty()) return named[0];
  const Columns others = sample.columns_where([&](std::size_t c) {
    return c != layout.sequence_column && c != layout.label_column && (c == 0 || sample.header.empty()) &&
           !is_one_of(cell(sample.header, c), kPlaceNames) &&
           sample.count(c, &parse_label) < sample.rows.size() &&
           sample.count(c, [](std::string_view text) { return !text.empty(); }) > 0;
  });
  return others.empty() ? std::nullopt : std::optional(others[0]);
}

// Takes the header from the rows above the first sequence. Rows between the two are faulty data, and must be
// reported rather than passed over as a title. Returns the number of lines above the data.
std::size_t find_header(const std::vector<Row>& above, std::size_t sequence_column, Sample& sample) {
  const auto names_sequence = [](const std::string& name) { return is_one_of(name, kSequenceNames); };
  std::size_t title_lines = above.size();
  for (std::size_t line = above.size(); line-- > 0;) {
    Row row = above[line];
    if (row.empty()) continue;
    // R leaves the column of row names out of the header.
    if (row.size() + 1 == sample.rows[0].size() && sequence_column > 0 && row.size() > 1 &&
        is_one_of(cell(row, sequence_column - 1), kSequenceNames) &&
        !is_one_of(cell(row, sequence_column), kSequenceNames))
      row.insert(row.begin(), "");
    const std::string_view name = cell(row, sequence_column);
    const bool fits = row.size() == sample.rows[0].size();
    const bool has_label = fits && std::ranges::any_of(row, [](const std::string& text) {
                             return parse_label(text).has_value();
                           });
    if (fits && (only_bases(name) || (has_label && !parse_number<int>(name))) && !row[0].starts_with('#')) {
      title_lines = line;
    } else if (!name.empty() && (fits || names_sequence(std::string(name)))) {
      sample.header = row;
      break;
    }
  }
  // Under a header that names the sequence, every row is data.
  for (std::size_t line = title_lines;
       line-- > 0 && !is_one_of(cell(sample.header, sequence_column), kSequenceNames);)
    if (above[line].size() == sample.rows[0].size() &&
        is_one_of(cell(above[line], sequence_column), kSequenceNames) && above[line].size() > 1 &&
        std::ranges::all_of(above[line],
                            [](const std::string& text) { return text.find(' ') == std::string::npos; })) {
      sample.header = above[line];
      title_lines = line + 1;
    }
  return title_lines;
}

WindowLayout table_layout(const std::string& file, std::span<const std::string> lines, std::size_t first_row,
                          char separator, bool (*is_sequence)(std::string_view), bool needs_labels) {
  WindowLayout layout{.separator = separator};
  Sample sample{.file = file};
  std::vector<Row> above;
  Fields fields(separator);
  for (std::size_t line = 0; line < lines.size(); ++line) {
    fields.split(lines[line]);
    if (line < first_row)
      above.emplace_back(fields.begin(), fields.end());
    else if (line == first_row || !lines[line].starts_with('#'))
      sample.add(fields);
  }
  if (sample.rows.empty()) return layout;
  const Row& first = sample.rows[0];
  layout.title_lines = find_header(above, std::ranges::find_if(first, is_sequence) - first.begin(), sample);
  layout.sequence_column = find_sequence_column(sample, is_sequence);
  layout.sequence_name = cell(sample.header, layout.sequence_column);
  const Columns labels = sample.named(kLabelNames);
  if (needs_labels)
    layout.label_column = labels.empty() ? find_label_column(sample, layout) : sample.only(labels, "label");
  else if (labels.size() == 1)
    layout.label_column = labels[0];
  layout.id_column = find_id_column(sample, layout);
  return layout;
}

WindowLayout fasta_layout(const std::string& file, std::span<const std::string> lines, bool needs_labels) {
  WindowLayout layout{.fasta = true};
  if (!needs_labels) return layout;
  Sample sample{.file = file};
  Fields words(kBlanks);
  for (const std::string& line : lines) {
    if (!trimmed(line).starts_with('>')) continue;
    std::string header(trimmed(line).substr(1));
    split_fasta_header(header, words);
    sample.add(words);
  }
  layout.label_column = find_label_column(sample, layout);
  return layout;
}

}  // namespace

WindowLayout find_window_layout(const LineReader& lines, bool needs_labels) {
  const std::vector<std::string> sample = first_lines(lines);
  if (sample.size() > 2 && sample[0].starts_with('@') && sample[2].starts_with('+') &&
      looks_like_sequence(sample[1]) && !separator_beside(sample[0], looks_like_sequence))
    lines.fail_at(1, "this is FASTQ; convert it to FASTA, as `seqtk seq -A` does");
  // Windows that are too short to look like sequences still deserve the message about their length.
  for (const auto is_sequence : {looks_like_sequence, only_bases})
    for (std::size_t line = 0; line < sample.size(); ++line) {
      const std::string_view text = trimmed(sample[line]);
      if (text.starts_with('>')) return fasta_layout(lines.name(), sample, needs_labels);
      if (const auto separator = separator_beside(text, is_sequence))
        return table_layout(lines.name(), sample, line, *separator, is_sequence, needs_labels);
    }
  const auto filled =
      std::ranges::find_if(sample, [](const std::string& line) { return !trimmed(line).empty(); });
  if (filled == sample.end())
    throw std::runtime_error(lines.name() + " is empty; give a file with sequences");
  lines.fail_at(
      filled - sample.begin() + 1,
      excerpt(*filled) + " is not DNA, and no sequence follows it; give FASTA, a table or one window a line");
}

void split_fasta_header(std::string& header, Fields& words) {
  std::ranges::replace_if(header, [](char c) { return c == '|' || c == ',' || c == ';' || c == '='; }, ' ');
  words.split(header);
}

std::optional<int> parse_label(std::string_view text) {
  if (text == "1" || text == "0") return text[0] - '0';
  std::string word = lower_case(text);
  if (word == "positive" || word == "true") return 1;
  if (word == "negative" || word == "false") return 0;
  std::ranges::replace(word, ',', '.');
  const std::optional<double> number = parse_number<double>(word);
  if (number && (*number == 1 || *number == 0 || *number == -1)) return static_cast<int>(*number);
  return std::nullopt;
}

bool looks_like_sequence(std::string_view word) {
  if (word.size() < kShortestWindow) return false;
  const auto count = [&](auto test) { return static_cast<std::size_t>(std::ranges::count_if(word, test)); };
  const std::size_t bases =
      count([](char c) { return std::string_view("ACGTUNacgtun").find(c) != std::string_view::npos; });
  const std::size_t upper = count([](char c) { return c >= 'A' && c <= 'Z'; });
  const std::size_t lower = count([](char c) { return c >= 'a' && c <= 'z'; });
  const std::size_t gaps = count([](char c) { return c == '-' || c == '.' || c == '*'; });
  return 4 * bases >= 3 * word.size() || (word.size() > 20 && std::max(upper, lower) + gaps == word.size() &&
                                          (upper > 0 || gaps == 0 || 4 * bases >= 3 * lower) && bases > 0);
}

}  // namespace sixma
