#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <vector>

#include "engine/backend.hpp"

namespace sixma {

// Owns values of T in a back end's memory, zero at first.
template <class T>
class DeviceArray {
 public:
  DeviceArray(Backend& backend, std::size_t size)
      : backend_(&backend),
        memory_(backend.allocate(std::max<std::size_t>(size, 1) * sizeof(T))),
        size_(size) {}
  DeviceArray(Backend& backend, std::span<const T> host) : DeviceArray(backend, host.size()) { upload(host); }

  T* data() const { return static_cast<T*>(memory_.get()); }
  std::size_t size() const { return size_; }

  // Both move as many leading values as `host` has.
  void upload(std::span<const T> host) { backend_->upload(data(), host.data(), host.size_bytes()); }
  void download(std::span<T> host) const { backend_->download(host.data(), data(), host.size_bytes()); }

  std::vector<T> download() const {
    std::vector<T> host(size_);
    download(host);
    return host;
  }

 private:
  Backend* backend_;
  DeviceMemory memory_;
  std::size_t size_;
};

// Owns activations, whose type is chosen at run time.
class DeviceTensor {
 public:
  DeviceTensor(Backend& backend, std::size_t size, ElementType type)
      : bytes_(backend, size * bytes_of(type)), type_(type) {}

  void* data() const { return bytes_.data(); }
  Tensor view() const { return {data(), type_}; }

 private:
  DeviceArray<std::byte> bytes_;
  ElementType type_;
};

class DeviceMatrix {
 public:
  DeviceMatrix(Backend& backend, int rows, int columns)
      : values_(backend, static_cast<std::size_t>(rows) * columns), columns_(columns) {}

  float* data() const { return values_.data(); }
  Matrix top(int rows) const { return {data(), rows, columns_, columns_}; }

 private:
  DeviceArray<float> values_;
  int columns_;
};

}  // namespace sixma
