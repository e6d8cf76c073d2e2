// Whether attention is spread so that motifs can be read from it.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "engine/tensor_file.hpp"

namespace sixma {

// The paper's rule: a base is active if it gets more than an even share of its window's attention.
inline bool is_active(float attention, int window_length) {
  return attention > 1.0F / static_cast<float>(window_length);
}

// The share of attention that would have to move to make it even, averaged over [window][position].
double unevenness(std::span<const float> attention, int window_length);
// Below this, the faintest preference of the model decides which bases are active.
inline constexpr double kLeastUnevenness = 0.03;
inline constexpr const char* kEvenAttentionWarning =
    "attention is nearly even, so a high rank alone means little; trust only motifs that are significant";

// Where the attention of a set of windows goes.
struct Focus {
  int peak_offset = 0;    // From the site, of the position with the most attention on average.
  float peak_share = 0;   // That average.
  float with_region = 0;  // The share of windows with four active bases in a row.

  // `attention` is [window][position], for at least one window.
  static Focus measure(std::span<const float> attention, int window_length);

  // It sits on one position whatever the sequence, or on lone bases.
  bool collapsed() const;
  std::string describe() const;

  void store(TensorFile& file) const;
  static std::optional<Focus> load(const TensorFile& file);
};

}  // namespace sixma
