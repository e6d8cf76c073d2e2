#include "data/calls/call_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <limits>
#include <stdexcept>
#include <utility>

#include "data/io/output_file.hpp"
#include "data/io/text.hpp"
#include "data/table_sample.hpp"

namespace sixma {
namespace {

constexpr double kAnyNumber = std::numeric_limits<double>::max();

bool is_missing(std::string_view text) {
  return text.empty() || text == "." || text == "NA" || text == "nan" || text == "NaN";
}

int format_of(const Fields& row) {
  if (is_numeric(row[1]) && is_numeric(row[2])) {
    const bool one_block_bed12 =
        row.size() == 12 && row[9] == "1" && row[11].starts_with('0') && (row[10] == "1" || row[10] == "1,");
    const bool counted =
        is_numeric(row[9]) && row.size() > 10 && (is_numeric(row[10]) || is_missing(row[10]));
    return static_cast<int>(counted && !one_block_bed12 ? CallFormat::kBedMethyl : CallFormat::kBed);
  }
  const bool gff = row.size() >= 7 && !parse_position(row[2]) && is_numeric(row[3]) && is_numeric(row[4]);
  return gff ? static_cast<int>(CallFormat::kGff) : 0;
}

constexpr PlaceColumn kGffColumns[] = {kContigColumn,
                                       {"source method tool program", true},
                                       {"type feature modification", true},
                                       kStartColumn,
                                       kEndColumn,
                                       {"score"},
                                       {"strand"},
                                       {"phase frame"},
                                       {"attributes attribute"}};
constexpr PlaceColumn kBedColumns[] = {kContigColumn,
                                       kStartColumn,
                                       kEndColumn,
                                       {"modifiedbasecode modcode code name"},
                                       {"score"},
                                       {"strand"},
                                       {"thickstart"},
                                       {"thickend"},
                                       {"color itemrgb"},
                                       {"validcoverage nvalidcov coverage"},
                                       {"percentmodified percent"}};
constexpr PlaceColumns kHeaders[] = {kGffColumns, kBedColumns};
constexpr PlaceFormats kFormats{
    .format_of = format_of,
    .headers = kHeaders,
    .row_name = "a call",
    .remedy = "give PacBio's modifications.gff, modkit's bedMethyl, or BED with one base a row"};
constexpr std::string_view kLevelNames =
    "label class target methylated modified level value fraction frac percent pct ratio frequency freq beta "
    "fractionmodified percentmodified percentmethylated methylation methylationlevel methylatedfrequency";

// The level up to which bedMethyl's sites become negatives by default, in a column's unit.
double unmodified_level(std::string_view column) {
  const std::string name = plain_name(column);
  return name.starts_with("percent") || name == "pct" ? 5 : 0.05;
}

// A negative label, or a level of at most `most`.
bool says_unmodified(std::string_view cell, double most) {
  const std::optional<double> level = parse_number<double>(cell);
  return level ? *level <= most : parse_label(cell).value_or(1) != 1;
}
// `type` is as often a gene's, so none of these stands in for the others.
constexpr std::string_view kMarkNames = "modifiedbasecode modcode code type mark mod modtype modification";

bool same_word(std::string_view a, std::string_view b) {
  return std::ranges::equal(
      a, b, [](unsigned char x, unsigned char y) { return std::tolower(x) == std::tolower(y); });
}

bool is_named(const Modification& mark, std::string_view name) {
  return same_word(name, mark.name) || same_word(name, mark.gff_type);
}

// Beside a strand, a whole number is the row's name.
bool is_measure(std::string_view text, bool has_strand) {
  return is_numeric(text) && parse_number<double>(text.substr(0, text.find_first_of(",%"))) &&
         (!has_strand || text.find_first_of(".,%") != std::string_view::npos);
}

}  // namespace

std::string_view name_of(CallFormat format) {
  return format == CallFormat::kBed ? "BED" : format == CallFormat::kGff ? "GFF" : "bedMethyl";
}

CallReader::CallReader(const Input& input, Modification mark)
    : lines_(input), table_(lines_, kFormats), mark_(mark) {
  // Its rows look like BED's, but list unmodified sites too.
  if (format_extension(input.name()) == ".bedgraph" ||
      lines_.head().find("type=bedGraph") != std::string_view::npos ||
      lines_.head().find("type=\"bedGraph") != std::string_view::npos)
    throw std::runtime_error(
        fmt::format("{} is bedGraph, which does not say what was called; {}", input.name(), kFormats.remedy));
  if (!table_.next())
    throw std::runtime_error(fmt::format("{} has no calls; {}", input.name(), kFormats.remedy));
  for (const std::size_t column : find_columns(table_.names(), kLevelNames))
    level_columns_.push_back({column, unmodified_level(table_.names()[column])});
  mark_columns_ = find_columns(table_.names(), kMarkNames);
}

std::optional<Call> CallReader::next() {
  if (!std::exchange(row_waits_, false) && !table_.next()) return std::nullopt;
  return format() == CallFormat::kGff ? parse_gff() : parse_bed();
}

Call CallReader::parse_gff() const {
  Call call{.contig = table_.contig(),
            .position = position_in(3),
            .strand = strand_in(6),
            .of_mark = is_named(mark_, row()[2])};
  if (call.position == 0) lines_.fail("the position is 0, but GFF counts from 1");
  if (call.of_mark && position_in(4) != call.position)
    lines_.fail(
        fmt::format("the call runs from {} to {}, but a site is one base; give both ends its position",
                    row()[3], row()[4]));
  --call.position;
  call.score = number(row()[5], "score", kAnyNumber);
  for (std::size_t column = 8; column < row().size(); ++column) {
    for (std::string_view rest = row()[column]; !rest.empty();) {
      const std::string_view attribute = rest.substr(0, rest.find(';'));
      rest.remove_prefix(std::min(attribute.size() + 1, rest.size()));
      const std::string_view key = trimmed(attribute.substr(0, attribute.find('=')));
      const std::string_view value = trimmed(attribute.substr(attribute.find('=') + 1));
      if (same_word(key, "coverage")) call.coverage = number(value, "coverage", kAnyNumber);
      if (same_word(key, "frac")) call.fraction = number(value, "fraction from 0 to 1", 1);
    }
  }
  return call;
}

Call CallReader::parse_bed() const {
  Call call{.contig = table_.contig(),
            .position = table_.from_zero(position_in(1)),
            .strand = strand_in(5),
            .of_mark = names_mark(row()[3])};
  // Some tables have a count under `mod`.
  for (const std::size_t column : mark_columns_)
    if (const auto name = table_.cells()[column]; !parse_number<double>(name) && !names_mark(name))
      call.of_mark = false;
  if (position_in(2) != call.position + 1)
    lines_.fail(fmt::format(
        "the call runs from {} to {}, but a site is one base; BED counts from 0 and leaves out the end, so "
        "the 21st base is 20 to 21",
        row()[1], row()[2]));
  if (format() == CallFormat::kBed) refuse_levels(call.strand.has_value());
  // Between spaces, an empty score leaves the strand in its column.
  if (row().size() == 5 && (row()[4] == "+" || row()[4] == "-"))
    call.strand = strand_in(4);
  else
    call.score = number(row()[4], "score", kAnyNumber);
  if (format() == CallFormat::kBedMethyl) {
    call.coverage = position_in(9);
    if (const auto percent = number(row()[10], "percentage", 100)) call.fraction = *percent / 100;
  }
  return call;
}

// A level or a label would be passed over, and unmodified sites would become calls.
void CallReader::refuse_levels(bool has_strand) const {
  const std::string_view fourth = row()[3].empty() && !has_strand ? row()[4] : row()[3];
  if (is_measure(fourth, has_strand))
    lines_.fail(fmt::format(
        "column 4 has the number {}, as in bedGraph, which lists unmodified sites too; keep the rows "
        "of modified sites, and their first three columns",
        excerpt(fourth)));
  for (const auto& [column, unmodified] : level_columns_)
    if (says_unmodified(table_.cells()[column], unmodified))
      lines_.fail(
          fmt::format("the column {} has {}, but every row of BED is a call; keep the rows of modified sites",
                      excerpt(table_.names()[column]), excerpt(table_.cells()[column])));
}

// A name that is no modification's, such as "." or "site7", leaves the choice to the user.
bool CallReader::names_mark(std::string_view name) const {
  name = name.substr(0, name.find(','));
  // BED may be the first columns of bedMethyl, but there a number or another letter is only a name.
  const bool is_code =
      format() == CallFormat::kBed
          ? name.size() == 1 && std::ranges::count(kMarks, name, &Modification::sam_code) > 0
          : (name.size() == 1 && name != ".") || (is_numeric(name) && parse_number<int>(name));
  // A base's own letter stands for all its modifications together.
  if (is_code)
    return same_word(name, mark_.sam_code) || name == mark_.chebi || name == std::string_view(&mark_.base, 1);
  return is_named(mark_, name) ||
         (name != "modified_base" &&
          std::ranges::none_of(kMarks, [&](const Modification& other) { return is_named(other, name); }));
}

std::uint64_t CallReader::position_in(std::size_t column) const {
  if (const auto position = parse_position(row()[column])) return *position;
  lines_.fail(fmt::format("column {} has {}, where {} has a whole number", column + 1, excerpt(row()[column]),
                          name_of(format())));
}

std::optional<Strand> CallReader::strand_in(std::size_t column) const {
  const std::string_view text = row()[column];
  if (text == "+") return Strand::kPlus;
  if (text == "-") return Strand::kMinus;
  if (is_missing(text) || text == "*" || text == "?") return std::nullopt;
  lines_.fail(fmt::format("column {} has {}, where {} has the strand: +, - or a dot", column + 1,
                          excerpt(text), name_of(format())));
}

std::optional<double> CallReader::number(std::string_view text, std::string_view what, double most) const {
  if (is_missing(text)) return std::nullopt;
  std::optional<double> value = parse_number<double>(text);
  if (const std::size_t comma = text.find(','); !value && comma != std::string_view::npos) {
    // A decimal comma, unless it could as well part thousands.
    if (text.size() - comma != 4 || most != kAnyNumber)
      value = parse_number<double>(std::string(text).replace(comma, 1, "."));
  }
  const bool in_range = value && *value <= most && (*value >= 0 || most == kAnyNumber);
  if (!in_range)
    lines_.fail(fmt::format("{} is not a {}; give a plain number, or a dot for none", excerpt(text), what));
  return value;
}

}  // namespace sixma
