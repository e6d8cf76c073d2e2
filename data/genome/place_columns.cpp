#include "data/genome/place_columns.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include "data/io/text.hpp"

namespace sixma {
namespace {

// bcftools heads its columns as in [2]POS.
std::string column_name(std::string_view cell) {
  if (cell.starts_with('[')) cell.remove_prefix(cell.find(']') + 1);
  return plain_name(cell);
}

std::optional<std::size_t> find_column(const Fields& header, std::string_view names) {
  const std::vector<std::size_t> found = find_columns(header, names);
  return found.empty() ? std::nullopt : std::optional(found.front());
}

bool is_in_place(const Fields& header, PlaceColumns columns, std::size_t place) {
  return std::ranges::count(find_columns(header, columns[place].names), place) > 0;
}

bool required_are_in_place(const Fields& header, PlaceColumns columns) {
  for (std::size_t i = 0; i < columns.size(); ++i)
    if (columns[i].required && !is_in_place(header, columns, i)) return false;
  return true;
}

}  // namespace

std::optional<std::uint64_t> parse_position(std::string_view text) {
  constexpr double kLargest = 1e15;
  if (const auto plain = parse_number<std::uint32_t>(text)) return *plain;
  std::string digits(text);
  for (std::size_t end = digits.size(); end > 4 && digits[end - 4] == ','; end -= 4) digits.erase(end - 4, 1);
  // 1.000 is a thousand in much of the world, so it is no position here.
  if (digits.size() > 4 && digits[digits.size() - 4] == '.' &&
      digits.find_first_of("eE") == std::string::npos)
    return std::nullopt;
  const std::optional<double> number = parse_number<double>(digits);
  if (!number || std::isnan(*number) || *number < 0 || *number > kLargest) return std::nullopt;
  const auto position = static_cast<std::uint64_t>(*number);
  return static_cast<double>(position) == *number ? std::optional(position) : std::nullopt;
}

std::vector<std::size_t> find_columns(const Fields& header, std::string_view names) {
  std::vector<std::size_t> found;
  for (const std::string& name : split_text(std::string(names), ' '))
    for (std::size_t i = 0; i < header.size(); ++i)
      if (column_name(header[i]) == name) found.push_back(i);
  return found;
}

std::vector<std::size_t> column_order(const Fields& header, PlaceColumns columns) {
  std::vector<std::size_t> order;
  bool in_order = true;
  // Later columns, such as those of an overlapping gene, may have likelier names.
  const bool as_the_format = required_are_in_place(header, columns);
  for (const PlaceColumn& column : columns) {
    const std::optional<std::size_t> found = as_the_format && is_in_place(header, columns, order.size())
                                                 ? order.size()
                                                 : find_column(header, column.names);
    if (!found && column.required) return {};
    order.push_back(found.value_or(Fields::kAbsent));
    in_order = in_order && (!column.required || order.back() == order.front() + order.size() - 1);
  }
  if (!in_order) return order;
  // Columns of other names are then where the format has them, unless a named one has taken the place.
  order.resize(kMostPlaceColumns, Fields::kAbsent);
  for (std::size_t i = 0; i < order.size(); ++i)
    if (order[i] == Fields::kAbsent && std::ranges::count(order, order.front() + i) == 0)
      order[i] = order.front() + i;
  return order;
}

bool numbers_columns(const Fields& row) {
  const std::size_t first = row[0].empty() ? 1 : 0;
  for (std::size_t i = first; i < row.size(); ++i)
    if (row[i] != std::to_string(i - first)) return false;
  return row.size() >= first + 3;
}

bool shows_counting_from_one(const Fields& header, const Fields& row) {
  const auto number = [&](std::string_view names) {
    return parse_position(row[find_column(header, names).value_or(Fields::kAbsent)]);
  };
  const auto start = number(kStartColumn.names);
  const auto end = number(kEndColumn.names);
  const auto width = number("width length");
  if (start && end && width && *start + *width - *end <= 1) return *start + *width == *end + 1;
  const auto is_at = [&](std::string_view names, std::size_t place) {
    return find_column(header, names) == place;
  };
  const bool is_homer = plain_name(header[0]).starts_with("peakid") && is_at("chr", 1) && is_at("strand", 4);
  const bool is_saf = is_at("geneid", 0) && is_at("chr", 1) && is_at("strand", 4);
  if (is_homer || is_saf || find_column(header, "chromosomescaffoldname chromosomename")) return true;
  // PyRanges gives GFF's columns these names, and its starts count from 0.
  const auto has = [&](std::string_view cell) { return std::ranges::count(header, cell) > 0; };
  if (has("Chromosome") && has("Feature") && has("Frame")) return false;
  return find_column(header, "source") && find_column(header, "phase frame");
}

}  // namespace sixma
