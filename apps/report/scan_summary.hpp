#pragma once

#include <cstdint>
#include <string>

#include "data/genome/stretch_reader.hpp"
#include "model/scan/threshold.hpp"

namespace sixma {

struct ScanSummary {
  SiteCounts counts;
  std::uint64_t called = 0;
  int flank = 0;
  float threshold = 0;
  HeldOutRates held_out;
  double prevalence = 0;

  // Without a last line end.
  std::string text() const;
  std::string json() const;
};

}  // namespace sixma
