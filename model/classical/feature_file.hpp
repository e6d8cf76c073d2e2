// Descriptors' values, written for other tools to read.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "data/io/output_file.hpp"
#include "data/window_reader.hpp"
#include "model/classical/descriptors.hpp"

namespace sixma {

// Every record of the inputs, in order.
struct FeatureRecords {
  static constexpr std::uint32_t kUnusable = std::numeric_limits<std::uint32_t>::max();

  Windows windows{kAnyLength};  // Of the usable records.
  std::vector<std::uint32_t> window_of{};
  std::vector<std::string> ids{};
  std::vector<std::uint8_t> labels{};  // Empty without labels.
  Skipped skipped{};

  // All windows must have the length of the first. Any base may be the centre.
  void read(const std::vector<std::string>& paths, Labels source);
};

enum class FeatureFormat { kTsv, kCsv, kLibsvm, kNumpy };

// An unusable record is NA in a table and NaN for NumPy. LIBSVM has no such mark, so there it is left out.
void write_features(OutputFile& file, FeatureFormat format, const Descriptor& descriptor,
                    const FeatureRecords& records);

}  // namespace sixma
