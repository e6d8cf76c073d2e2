#pragma once

#include <span>
#include <vector>

#include "engine/device_array.hpp"

namespace sixma {

// How far to each side a branch's last convolution sees, in positions.
int reach_of(const BranchLayout& branch);

// The output of a branch's last convolution, by look-up on the host. An input of that convolution depends on
// two bases fewer than an output, so its products with each tap fit in tables a sixteenth the size, which
// the ordinary forward pass fills in a moment. The encoding must have no density.
class BranchFeatures {
 public:
  BranchFeatures(const BranchLayout& branch, std::span<const float> parameters);

  // Writes the channels at one position of a window that has `positions` of them.
  void write(BasePlanes window, int positions, int position, float* features) const;

 private:
  // The inputs at one distance from a window's end, or all those that see neither end.
  struct Place {
    int bases;                    // How many such an input sees.
    DeviceArray<float> products;  // [tap][4^bases][channel]
  };

  void keep_products(BasePlanes window, const float* products);
  float* row(const Place& place, BasePlanes window, int start, int tap) const;

  int reach_;  // Of an input.
  int taps_;
  int channels_;
  std::vector<Place> places_;  // The positions of the shortest window that has one of each.
};

}  // namespace sixma
