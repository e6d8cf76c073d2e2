// Which columns of a table of places on a genome are which, as its header names them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "data/io/fields.hpp"

namespace sixma {

// Also 1,000,000 and, as R writes it, 1e+06.
std::optional<std::uint64_t> parse_position(std::string_view text);

// Whether a cell is meant as a number, be it a wrong one.
constexpr bool is_numeric(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  return !text.empty() && text.front() >= '0' && text.front() <= '9';
}

struct PlaceColumn {
  std::string_view names;  // Between spaces, the likeliest first, as plain_name gives them.
  bool required = false;
};

// A format's columns, in its own order.
using PlaceColumns = std::span<const PlaceColumn>;

// With room for GFF's attributes, where a semicolon has cut them apart.
inline constexpr std::size_t kMostPlaceColumns = 24;

inline constexpr PlaceColumn kContigColumn{
    "chrom chr chromosome seqnames seqname seqid contig scaffold refname chromosomescaffoldname "
    "chromosomename",
    true};
inline constexpr PlaceColumn kStartColumn{"start chromstart startposition startpos startbp genestartbp begin",
                                          true};
inline constexpr PlaceColumn kEndColumn{"end chromend endposition endpos endbp geneendbp stop", true};

// The columns that have one of `names`, those with the likeliest first.
std::vector<std::size_t> find_columns(const Fields& header, std::string_view names);

// For Fields::arrange: where `header` has each of `columns`, and then any that follow them. Empty unless it
// names all that are required.
std::vector<std::size_t> column_order(const Fields& header, PlaceColumns columns);

// Whether `row` is 0, 1, 2 and so on, as pandas heads columns that have no names.
bool numbers_columns(const Fields& row);

// Whether `header` is that of GFF, HOMER, SAF or BioMart, or gives `row` a width that includes its end, as
// Bioconductor and MACS do.
bool shows_counting_from_one(const Fields& header, const Fields& row);

}  // namespace sixma
