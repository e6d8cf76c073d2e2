#include "model/properties/property_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "data/io/fields.hpp"
#include "data/io/text.hpp"
#include "kernels/packed_window.hpp"

namespace sixma {
namespace {

constexpr int kDimers = 16;
constexpr std::size_t kMostLines = 2000;

struct Cell {
  std::string text{};
  std::size_t line = 0;
};

using Grid = std::vector<std::vector<Cell>>;

bool is_dimer(const Cell& cell) {
  return cell.text.size() == 2 && cell.text.find_first_not_of("ACGTacgt") == std::string::npos;
}

// In a table with a row for each dimer, the properties' names are in line with "dimer".
bool heads_names(const Cell& cell) {
  constexpr std::array kTitles{"property", "name", "dimer", "dinucleotide"};
  return std::ranges::count(kTitles, lower_case(cell.text)) > 0;
}

// R leaves the column of row names out of the header.
void widen_short_header(Grid& grid) {
  if (grid.empty()) return;
  const auto first = std::ranges::max_element(grid, {}, &std::vector<Cell>::size);
  if (first == grid.begin()) return;
  std::vector<Cell>& header = first[-1];
  const Cell& row_name = first->front();
  const bool above_row_names = is_dimer(row_name) ? !is_dimer(header[0]) && !heads_names(header[0])
                                                  : is_dimer(header[0]) || parse_number<int>(row_name.text);
  if (header.size() + 1 == first->size() && above_row_names)
    header.insert(header.begin(), {.line = header[0].line});
}

// Without empty rows, and with every row as wide as the widest.
Grid split_lines(const std::vector<std::string>& lines, char separator) {
  Grid grid;
  Fields fields(separator);
  std::size_t width = 0;
  for (std::size_t line = 0; line < lines.size(); ++line) {
    std::string text = lines[line];
    // A quote left open must not hide the row.
    if (!fields.split(text)) {
      std::erase(text, '"');
      fields.split(text);
    }
    if (fields.empty()) continue;
    std::vector<Cell>& row = grid.emplace_back();
    for (const std::string_view field : fields) row.push_back({std::string(field), line + 1});
    width = std::max(width, std::min<std::size_t>(row.size(), 2 * kMostProperties));
  }
  widen_short_header(grid);
  for (std::vector<Cell>& row : grid) row.resize(width, {.line = row[0].line});
  return grid;
}

Grid transposed(const Grid& grid) {
  Grid columns(grid.empty() ? 0 : grid[0].size());
  for (const std::vector<Cell>& row : grid)
    for (std::size_t column = 0; column < row.size(); ++column) columns[column].push_back(row[column]);
  return columns;
}

struct Header {
  std::array<std::size_t, kDimers> dimers{};
  std::optional<std::size_t> name{};
};

// A header names each dimer just once.
std::optional<Header> as_header(const std::vector<Cell>& row) {
  std::vector<std::string> titles(row.size());
  std::ranges::transform(row, titles.begin(), lower_case, &Cell::text);
  Header header;
  for (int dimer = 0; dimer < kDimers; ++dimer) {
    const std::string name = lower_case(dimer_name(dimer));
    if (std::ranges::count(titles, name) != 1) return std::nullopt;
    header.dimers[dimer] = std::ranges::find(titles, name) - titles.begin();
  }
  if (const auto found = std::ranges::find_if(row, heads_names); found != row.end())
    header.name = found - row.begin();
  return header;
}

// Without a column of names, the last text before the values that is not a number, such as a row's index.
std::string name_in(const std::vector<Cell>& row, const Header& header) {
  if (header.name) return row[*header.name].text;
  for (std::size_t column = std::ranges::min(header.dimers); column-- > 0;)
    if (!row[column].text.empty() && !parse_number<double>(row[column].text)) return row[column].text;
  return {};
}

std::optional<double> parse_value(std::string text, char separator) {
  // Tables copied from papers have a typeset minus.
  constexpr std::string_view kTypesetMinus = "\u2212";
  if (text.starts_with(kTypesetMinus)) text = '-' + text.substr(kTypesetMinus.size());
  // A decimal comma, unless it could as well part thousands.
  if (separator == ';' || text.size() - text.find(',') != 4 || text.find("0,") == text.find_first_not_of('-'))
    std::ranges::replace(text, ',', '.');
  return parse_number<double>(text);
}

Property parse_property(const std::vector<Cell>& row, const Header& header, std::size_t number,
                        char separator, const LineReader& file) {
  constexpr double kLargestValue = 1e100;
  Property property{.name = name_in(row, header)};
  if (property.name.empty()) property.name = fmt::format("property {}", number);
  for (int dimer = 0; dimer < kDimers; ++dimer) {
    const Cell& cell = row[header.dimers[dimer]];
    const std::optional<double> value = parse_value(cell.text, separator);
    if (!value || std::isnan(*value) || std::abs(*value) > kLargestValue)
      file.fail_at(cell.line, fmt::format("the {} value of {} is {}; write a number such as -1.25",
                                          dimer_name(dimer), excerpt(property.name), excerpt(cell.text)));
    property.values[dimer] = *value;
  }
  if (!std::isfinite(property.z_scores()[0]) ||
      std::ranges::min(property.values) == std::ranges::max(property.values))
    file.fail_at(row[0].line, fmt::format("{} is the same for every dimer, so it tells nothing; remove it",
                                          excerpt(property.name)));
  return property;
}

bool has_digit(const Cell& cell) { return cell.text.find_first_of("0123456789") != std::string::npos; }

// A row for each property. Where the dimers had a row each, their column may stand anywhere, so the
// properties before it are moved behind it. The first column is left if it numbers the rows.
Grid transposed_under_header(const Grid& grid) {
  Grid columns = transposed(grid);
  const auto found =
      std::ranges::find_if(columns, [](const auto& column) { return as_header(column).has_value(); });
  const std::optional<Header> header = found == columns.end() ? std::nullopt : as_header(*found);
  if (!header || found == columns.begin()) return columns;
  const bool row_numbers = std::ranges::all_of(header->dimers, [&](std::size_t row) {
    return parse_number<unsigned>(columns[0][row].text).has_value();
  });
  std::rotate(columns.begin() + (row_numbers ? 1 : 0), found, found + 1);
  return columns;
}

// Empty unless a row of `grid` names the dimers. Rows of notes are passed over.
std::vector<Property> parse_rows(const Grid& grid, char separator, const LineReader& file) {
  std::vector<Property> properties;
  std::optional<Header> header;
  for (const std::vector<Cell>& row : grid) {
    if (const std::optional<Header> found = as_header(row))
      header = found;
    else if (header &&
             std::ranges::any_of(header->dimers, [&](std::size_t column) { return has_digit(row[column]); }))
      properties.push_back(parse_property(row, *header, properties.size() + 1, separator, file));
  }
  return properties;
}

}  // namespace

DimerValues Property::z_scores() const {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / kDimers;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  DimerValues scores = values;
  for (double& score : scores) score = (score - mean) / std::sqrt(squares / kDimers);
  return scores;
}

DppTable standardize(std::span<const Property> properties) {
  DppTable table{.values = std::vector<float>(kDimers * properties.size())};
  for (const Property& property : properties) {
    const DimerValues scores = property.z_scores();
    for (int dimer = 0; dimer < kDimers; ++dimer)
      table.values[dimer * properties.size() + table.names.size()] = scores[dimer];
    table.names.push_back(property.name);
  }
  return table;
}

std::string dimer_name(int dimer) { return {kBaseLetters[dimer / 4], kBaseLetters[dimer % 4]}; }

std::vector<Property> read_properties(const std::string& path) {
  LineReader file(path);
  std::vector<std::string> lines;
  for (std::size_t bytes = 0; const auto line = file.next();) {
    bytes += line->size();
    if (lines.size() == kMostLines || bytes > LineReader::kLongestLine)
      file.fail(
          "a table of dinucleotide properties has at most 2,000 lines and 1 MiB; check that this is one");
    lines.emplace_back(*line);
  }
  for (const char separator : {'\t', ';', ',', '|', kBlanks}) {
    const Grid grid = split_lines(lines, separator);
    std::vector<Property> properties = parse_rows(grid, separator, file);
    if (properties.empty()) properties = parse_rows(transposed_under_header(grid), separator, file);
    if (properties.size() > kMostProperties)
      throw std::runtime_error(
          fmt::format("{}: more than {} properties; keep fewer", file.name(), kMostProperties));
    if (!properties.empty()) return properties;
  }
  throw std::runtime_error(
      fmt::format("{}: no dinucleotide properties; give a table whose header or first column names each of "
                  "the 16 dimers, "
                  "AA to TT, once",
                  file.name()));
}

}  // namespace sixma
