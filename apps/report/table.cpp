#include "apps/report/table.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "data/io/fields.hpp"
#include "data/io/harmless.hpp"

namespace sixma {

std::string to_text(const Table& table) {
  std::vector<std::vector<std::string>> lines = table.rows;
  lines.insert(lines.begin(), table.header);
  std::vector<std::size_t> widths(table.header.size());
  for (const auto& cells : lines)
    for (std::size_t column = 0; column < cells.size(); ++column)
      widths.at(column) = std::max(widths.at(column), cells[column].size());

  std::string text;
  for (const auto& cells : lines) {
    text += fmt::format("{:<{}}", cells.at(0), widths[0]);
    for (std::size_t column = 1; column < cells.size(); ++column)
      text += fmt::format("  {:>{}}", cells[column], widths[column]);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

std::string aligned(const Facts& facts) {
  constexpr std::size_t kWidestName = 40;  // Or one long name in a card would lengthen each of its lines.
  std::size_t width = 0;
  for (const auto& [name, value] : facts) width = std::clamp(name.size(), width, kWidestName);
  std::string text;
  // A model's card is a stranger's text.
  for (const auto& [name, value] : facts)
    text += harmless(fmt::format("{:<{}}  {}", name, width, value)) + '\n';
  return text;
}

std::string to_delimited(const Table& table, char separator) {
  const std::string between(1, separator);
  std::string text = fmt::format("{}\n", fmt::join(table.header, between));
  for (const auto& cells : table.rows) {
    append_text_field(text, cells.at(0), separator);
    for (std::size_t column = 1; column < cells.size(); ++column) text += between + cells[column];
    text += '\n';
  }
  return text;
}

}  // namespace sixma
