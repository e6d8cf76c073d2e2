#pragma once

#include <cstdint>

#include "data/dataset.hpp"
#include "engine/device_array.hpp"

namespace sixma {

// A copy of a data set in a back end's memory.
class DeviceDataset {
 public:
  DeviceDataset(Backend& backend, const Dataset& data)
      : words_(backend, std::span(data.windows.span().words, data.windows.span().word_count())),
        labels_(backend, data.labels),
        length_(data.shape.length) {}

  WindowSpan windows() const { return {words_.data(), labels_.size(), length_}; }
  const std::uint8_t* labels() const { return labels_.data(); }

 private:
  DeviceArray<BasePlanes> words_;
  DeviceArray<std::uint8_t> labels_;
  int length_;
};

}  // namespace sixma
