#pragma once

#include <string>
#include <vector>

#include "engine/backend.hpp"

namespace sixma {

// Plain text in cells, for a page or a terminal. The first column names the rows; the others are figures.
struct Table {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows{};
};

// Lines with the columns aligned.
std::string to_text(const Table& table);

// One fact a line, with the values in a column.
std::string aligned(const Facts& facts);

// TSV or CSV.
std::string to_delimited(const Table& table, char separator);

}  // namespace sixma
