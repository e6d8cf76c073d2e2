#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "data/io/input.hpp"

namespace sixma {

// A record of a VCF or BCF file, with its alleles as written.
struct Variant {
  std::string contig;
  std::int64_t position = 0;  // 1-based.
  std::string ref;
  std::vector<std::string> alts;  // Just "." if it has none.
};

class VariantReader {
 public:
  virtual ~VariantReader() = default;

  // False after the last.
  virtual bool next(Variant& variant) = 0;
  // The file and the last record's line or number, for messages.
  virtual std::string place() const = 0;
};

// VCF, plain or compressed, or BCF. Records may come in any order.
std::unique_ptr<VariantReader> open_variants(const Input& input);

}  // namespace sixma
