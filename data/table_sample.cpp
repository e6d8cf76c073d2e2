#include "data/table_sample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <span>
#include <stdexcept>

#include "data/io/text.hpp"

namespace sixma {
namespace {

using Columns = std::vector<std::size_t>;
using Names = std::span<const std::string_view>;

constexpr std::size_t kMostColumns = 20'000;
constexpr std::string_view kSequenceNames[] = {"sequence", "sequences", "seq",     "seqs", "dnasequence",
                                               "window",   "dna",       "context", "data", "text"};
// The earlier of these names is the surer sign.
constexpr std::string_view kLabelNames[] = {"label", "labels", "class", "target", "y"};
constexpr std::string_view kIdNames[] = {"id",     "seqid",      "sequenceid", "name",
                                         "header", "identifier", "index"};
constexpr std::string_view kOtherNames[] = {"chrom",  "chr",  "chromosome", "start", "end",
                                            "strand", "fold", "score",      "call"};

bool is_one_of(std::string_view name, Names names) {
  return std::ranges::find(names, plain_name(name)) != names.end();
}

bool is_label(std::string_view text) { return parse_label(text).has_value(); }

// Also spellings that are refused, so that their column does not lose to one of replicate numbers.
bool is_meant_as_label(std::string_view text) {
  constexpr std::string_view kWords[] = {"yes",        "no",           "pos", "neg",
                                         "methylated", "unmethylated", "6ma", "non6ma"};
  return is_label(text) || is_one_of(text, kWords);
}

Columns columns_where(const TableSample& sample, const std::function<bool(std::size_t)>& test) {
  std::size_t width = sample.header.size();
  for (const auto& row : sample.rows) width = std::max(width, row.size());
  Columns columns;
  for (std::size_t column = 0; column < width; ++column)
    if (test(column)) columns.push_back(column);
  return columns;
}

std::size_t count(const TableSample& sample, std::size_t column, WordTest test) {
  return std::ranges::count_if(sample.rows, [&](const auto& row) { return test(cell(row, column)); });
}

// The columns with the earliest of `names` that any has.
Columns named(const TableSample& sample, Names names) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    Columns found = columns_where(
        sample, [&](std::size_t c) { return is_one_of(cell(sample.header, c), names.subspan(i, 1)); });
    if (!found.empty()) return found;
  }
  return {};
}

std::size_t only(const TableSample& sample, const Columns& columns, std::string_view role) {
  if (columns.size() == 1) return columns[0];
  throw std::runtime_error(fmt::format(
      "{}: it is ambiguous whether column {} or {} holds the {}; add a header that names just one '{}'",
      sample.file, columns[0] + 1, columns[1] + 1, role, role));
}

}  // namespace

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

bool names_sequences(std::string_view name) { return is_one_of(name, kSequenceNames); }

void TableSample::add(const Fields& fields) {
  if (fields.size() > kMostColumns)
    throw std::runtime_error(
        fmt::format("{} has over {} columns; give one window a row", file, with_commas(kMostColumns)));
  if (!fields.empty()) rows.emplace_back(fields.begin(), fields.end());
}

std::size_t TableSample::sequence_column(WordTest is_sequence) const {
  const auto has_some = [&](std::size_t c) { return count(*this, c, is_sequence) > 0; };
  Columns found =
      columns_where(*this, [&](std::size_t c) { return names_sequences(cell(header, c)) && has_some(c); });
  if (found.empty())
    found =
        columns_where(*this, [&](std::size_t c) { return 2 * count(*this, c, is_sequence) > rows.size(); });
  if (found.empty()) found = columns_where(*this, has_some);
  return found.empty() ? 0 : only(*this, found, "sequence");  // Reading column 0 says what is wrong with it.
}

std::optional<std::size_t> TableSample::named_label_column() const {
  const Columns found = named(*this, kLabelNames);
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

std::vector<std::size_t> TableSample::label_like_columns() const {
  const auto is_other_number = [](std::string_view text) {
    return parse_number<double>(text) && !is_label(text);
  };
  return columns_where(*this, [&](std::size_t c) {
    // pandas heads its columns with their numbers, and a FASTA header has the name before the value.
    const bool unnamed = header.empty()
                             ? c == 0 || !is_one_of(cell(rows[0], c - 1), kOtherNames)
                             : parse_number<int>(cell(header, c)) || is_meant_as_label(cell(header, c));
    const bool row_numbers = c == 0 && rows.size() == 2 && rows[0][0] == "0" && rows[1][0] == "1";
    return unnamed && !row_numbers && 2 * count(*this, c, is_label) > rows.size() &&
           count(*this, c, is_other_number) == 0;
  });
}

std::size_t TableSample::label_column(std::optional<std::size_t> sequences) const {
  if (const Columns found = named(*this, kLabelNames); !found.empty()) return only(*this, found, "label");
  Columns others = columns_where(*this, [&](std::size_t c) {
    return c != sequences && !is_one_of(cell(header, c), kIdNames) &&
           !is_one_of(cell(header, c), kOtherNames);
  });
  // The likeliest column is taken even if some of its values are no labels, so that reading can name them.
  const WordTest test = sequences ? is_meant_as_label : is_label;
  std::size_t most = 0;
  for (const std::size_t column : others) most = std::max(most, count(*this, column, test));
  if (others.empty() || (most == 0 && (!sequences || others.size() > 1)))
    throw std::runtime_error(
        fmt::format("{} has no labels; give it with --positive or --negative, or add {} with {}", file,
                    sequences ? "a column 'label'" : "to each header a word", kLabelSpellings));
  // A few faulty values must not hand the choice to another column.
  std::erase_if(others, [&](std::size_t c) { return 4 * count(*this, c, test) < 3 * most; });
  if (!sequences && others.size() > 1)
    throw std::runtime_error(file +
                             ": it is ambiguous which word of the headers is the label; split the file for "
                             "--positive and --negative");
  return only(*this, others, "label");
}

std::optional<std::size_t> TableSample::id_column(std::size_t sequences,
                                                  std::optional<std::size_t> labels) const {
  Columns found = named(*this, kIdNames);
  if (found.empty())
    found = columns_where(*this, [&](std::size_t c) {
      return c != sequences && c != labels && (c == 0 || header.empty()) &&
             !is_one_of(cell(header, c), kOtherNames) &&
             count(*this, c, [](std::string_view text) { return !text.empty() && !is_label(text); }) > 0;
    });
  return found.empty() ? std::nullopt : std::optional(found[0]);
}

}  // namespace sixma
