#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "engine/device_array.hpp"

namespace sixma {

// The branches of a CNN that have exact k-mer tables, in fp32. The host builds them for every device, so a
// GPU that runs the other branches fused need not start cuDNN.
class BranchTables {
 public:
  // Every branch but density has a table, for windows of up to 64 bases.
  static bool exist_for(const CnnLayout& layout);

  // Builds those tables that fit in `budget` bytes.
  BranchTables(Backend& backend, const CnnLayout& layout, std::span<const float> host_parameters,
               std::size_t budget);

  // A bit for each branch that has one.
  std::uint32_t covered() const { return covered_; }
  bool short_of_memory() const { return short_of_memory_; }
  // Writes those branches' rows of `logits`, [branch][window].
  void look_up(WindowSpan windows, Matrix logits) const;

 private:
  struct Entry {
    DeviceArray<float> memory;
    KmerTable table;
    int first_branch;
  };

  Backend& backend_;
  std::vector<Entry> entries_;
  std::uint32_t covered_ = 0;
  bool short_of_memory_ = false;
};

}  // namespace sixma
