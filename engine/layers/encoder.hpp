#pragma once

#include <span>

#include "engine/chunks.hpp"
#include "engine/device_array.hpp"
#include "engine/network.hpp"

namespace sixma {

// Packed windows to features, [sample][position][pitch()].
class Encoder {
 public:
  Encoder(const LayerSetup& setup, const EncodingShape& shape, std::span<const float> host_table,
          int window_length)
      : backend_(&setup.backend),
        shape_(shape),
        pitch_(round_up(shape.channels, setup.backend.traits().channel_multiple)),
        table_(setup.backend, host_table),
        features_(setup.backend,
                  static_cast<std::size_t>(setup.capacity) * shape.positions(window_length) * pitch_,
                  setup.type) {}

  int pitch() const { return pitch_; }

  const void* forward(const Batch& batch) {
    backend_->encode(batch, shape_, table_.data(), pitch_, features_.view());
    return features_.data();
  }

 private:
  Backend* backend_;
  EncodingShape shape_;
  int pitch_;
  DeviceArray<float> table_;
  DeviceTensor features_;
};

}  // namespace sixma
