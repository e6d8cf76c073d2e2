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
constexpr std::size_t kMostLines = 10'000;

struct Cell {
  std::string text{};
  std::size_t line = 0;
};

using Grid = std::vector<std::vector<Cell>>;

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
  // In a table with a row for each dimer, the properties' names are in line with "dimer".
  constexpr std::array kNameTitles{"property", "name", "dimer", "dinucleotide"};
  if (const auto found = std::ranges::find_first_of(titles, kNameTitles); found != titles.end())
    header.name = found - titles.begin();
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
  // Tables copied from papers have a typeset minus, and spreadsheets that write semicolons a decimal comma.
  constexpr std::string_view kTypesetMinus = "\u2212";
  if (text.starts_with(kTypesetMinus)) text = '-' + text.substr(kTypesetMinus.size());
  if (separator == ';') std::ranges::replace(text, ',', '.');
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

// Empty unless a row of `grid` names the dimers.
std::vector<Property> parse_rows(const Grid& grid, char separator, const LineReader& file) {
  std::vector<Property> properties;
  std::optional<Header> header;
  for (const std::vector<Cell>& row : grid) {
    if (const std::optional<Header> found = as_header(row))
      header = found;
    else if (header && std::ranges::any_of(header->dimers,
                                           [&](std::size_t column) { return !row[column].text.empty(); }))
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
  while (const auto line = file.next()) {
    if (lines.size() == kMostLines)
      file.fail("too long for a table of dinucleotide properties; check the file");
    lines.emplace_back(*line);
  }
  for (const char separator : {'\t', ';', ',', '|', kBlanks}) {
    const Grid grid = split_lines(lines, separator);
    std::vector<Property> properties = parse_rows(grid, separator, file);
    if (properties.empty()) properties = parse_rows(transposed(grid), separator, file);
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
