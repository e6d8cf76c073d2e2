#pragma once

#include <string>

#include "data/windows.hpp"

namespace sixma {

// The widest pair that CKSNAP counts.
inline constexpr int kShortestCropped = 7;

constexpr int largest_crop(int window_length) { return (window_length - kShortestCropped) / 2; }

// The value of --crop. Throws UsageError if too little of the window would be left.
int checked_crop(int crop, int window_length);

// Such as "3 to 39".
inline std::string cropped_range(int window_length, int crop) {
  return std::to_string(crop + 1) + " to " + std::to_string(window_length - crop);
}

// The windows without their first and last `crop` bases.
Windows cropped(WindowSpan windows, int crop);

}  // namespace sixma
