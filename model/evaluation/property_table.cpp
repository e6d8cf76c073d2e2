#include "model/evaluation/property_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <stdexcept>

#include "data/fields.hpp"
#include "data/text.hpp"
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
    if (!fields.split(lines[line]) || fields.empty()) continue;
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

// Where each dimer's name is, if the row has each just once.
std::optional<std::array<std::size_t, kDimers>> find_dimers(const std::vector<Cell>& row) {
  std::array<std::size_t, kDimers> places{};
  for (int dimer = 0; dimer < kDimers; ++dimer) {
    const auto names_it = [name = lower_case(dimer_name(dimer))](const Cell& cell) {
      return cell.text.size() == 2 && lower_case(cell.text) == name;
    };
    if (std::ranges::count_if(row, names_it) != 1) return std::nullopt;
    places[dimer] = std::ranges::find_if(row, names_it) - row.begin();
  }
  return places;
}

// The last text before the first value that is not a number, such as a row's index.
std::string name_in(const std::vector<Cell>& row, std::size_t first_value) {
  for (std::size_t column = first_value; column-- > 0;)
    if (!row[column].text.empty() && row[column].text != "NA" && !parse_number<double>(row[column].text))
      return row[column].text;
  return {};
}

Property parse_property(const std::vector<Cell>& row, const std::array<std::size_t, kDimers>& places,
                        std::size_t number, char separator, const LineReader& file) {
  Property property{.name = name_in(row, std::ranges::min(places))};
  if (property.name.empty()) property.name = fmt::format("property {}", number);
  for (int dimer = 0; dimer < kDimers; ++dimer) {
    const Cell& cell = row[places[dimer]];
    std::string digits = cell.text;
    // Spreadsheets that part fields by semicolons write decimal commas.
    if (separator == ';') std::ranges::replace(digits, ',', '.');
    const std::optional<double> value = parse_number<double>(digits);
    if (!value || !std::isfinite(*value * *value))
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
  std::optional<std::array<std::size_t, kDimers>> places;
  for (const std::vector<Cell>& row : grid) {
    if (const auto header = find_dimers(row))
      places = header;
    else if (places &&
             std::ranges::any_of(*places, [&](std::size_t place) { return !row[place].text.empty(); }))
      properties.push_back(parse_property(row, *places, properties.size() + 1, separator, file));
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
