// Tells a table's columns apart, by their names or by what its first rows hold.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/io/fields.hpp"

namespace sixma {

// 1, 0 or -1 for the spellings in kLabelSpellings.
std::optional<int> parse_label(std::string_view text);
inline constexpr std::string_view kLabelSpellings = "1/0, +1/-1, positive/negative or true/false";

// Whether a column of this name holds sequences.
bool names_sequences(std::string_view name);

using WordTest = bool (*)(std::string_view);

// Each search throws if it finds more than one column.
struct TableSample {
  using Row = std::vector<std::string>;

  std::string file;
  Row header{};
  std::vector<Row> rows{};

  void add(const Fields& fields);

  std::size_t sequence_column(WordTest is_sequence) const;
  // By its name alone. Empty unless exactly one column has it.
  std::optional<std::size_t> named_label_column() const;
  // Those that hold labels by their looks, and have no name that says otherwise.
  std::vector<std::size_t> label_like_columns() const;
  // Throws if there is none. The words of FASTA headers have no sequence column.
  std::size_t label_column(std::optional<std::size_t> sequences) const;
  std::optional<std::size_t> id_column(std::size_t sequences, std::optional<std::size_t> labels) const;
};

// Empty past the row's end.
inline std::string_view cell(const TableSample::Row& row, std::size_t column) {
  return column < row.size() ? row[column] : std::string_view{};
}

}  // namespace sixma
