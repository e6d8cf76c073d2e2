#pragma once

#include <cudnn.h>

#include <cstdint>
#include <memory>
#include <vector>

#include "kernels/operands.hpp"

namespace sixma::gpu {

inline cudnnDataType_t cudnn_type(ElementType type) {
  if (type == ElementType::kFloat32) return CUDNN_DATA_FLOAT;
  return type == ElementType::kBfloat16 ? CUDNN_DATA_BFLOAT16 : CUDNN_DATA_HALF;
}

// A descriptor of cuDNN's graph API. Copies share it, and it keeps alive the descriptors that it refers to.
class Descriptor {
 public:
  using Attribute = cudnnBackendAttributeName_t;

  explicit Descriptor(cudnnBackendDescriptorType_t kind);

  cudnnBackendDescriptor_t get() const { return handle_.get(); }

  Descriptor& set(Attribute key, cudnnBackendAttributeType_t type, std::size_t count, const void* values);
  Descriptor& set(Attribute key, cudnnBackendAttributeType_t type, auto value) {
    return set(key, type, 1, static_cast<const void*>(&value));
  }
  Descriptor& set(Attribute key, const std::vector<std::int64_t>& values);
  Descriptor& link(Attribute key, const std::vector<Descriptor>& others);

  Descriptor& finalize();
  // For plans and heuristics, which cuDNN may decline.
  bool try_finalize() const;

  // Returns how many values there are, and writes up to `capacity`.
  std::int64_t read(Attribute key, cudnnBackendAttributeType_t type, std::int64_t capacity,
                    void* values) const;
  std::vector<Descriptor> read(Attribute key, cudnnBackendDescriptorType_t kind, std::int64_t capacity) const;

 private:
  std::vector<Descriptor> kept_;
  std::shared_ptr<void> handle_;
};

}  // namespace sixma::gpu
