#include "engine/cuda/cudnn_descriptor.hpp"

#include <algorithm>

#include "engine/cuda/device.hpp"

namespace sixma::gpu {
namespace {

std::vector<cudnnBackendDescriptor_t> handles(const std::vector<Descriptor>& descriptors) {
  std::vector<cudnnBackendDescriptor_t> result(descriptors.size());
  std::ranges::transform(descriptors, result.begin(), &Descriptor::get);
  return result;
}

}  // namespace

Descriptor::Descriptor(cudnnBackendDescriptorType_t kind) {
  cudnnBackendDescriptor_t created = nullptr;
  check(cudnnBackendCreateDescriptor(kind, &created), "create a descriptor");
  handle_.reset(created, cudnnBackendDestroyDescriptor);
}

Descriptor& Descriptor::set(Attribute key, cudnnBackendAttributeType_t type, std::size_t count,
                            const void* values) {
  check(cudnnBackendSetAttribute(get(), key, type, static_cast<std::int64_t>(count), values),
        "set an attribute");
  return *this;
}

Descriptor& Descriptor::set(Attribute key, const std::vector<std::int64_t>& values) {
  return set(key, CUDNN_TYPE_INT64, values.size(), values.data());
}

Descriptor& Descriptor::link(Attribute key, const std::vector<Descriptor>& others) {
  kept_.insert(kept_.end(), others.begin(), others.end());
  return set(key, CUDNN_TYPE_BACKEND_DESCRIPTOR, others.size(),
             static_cast<const void*>(handles(others).data()));
}

Descriptor& Descriptor::finalize() {
  check(cudnnBackendFinalize(get()), "accept a descriptor");
  return *this;
}

bool Descriptor::try_finalize() const { return cudnnBackendFinalize(get()) == CUDNN_STATUS_SUCCESS; }

std::int64_t Descriptor::read(Attribute key, cudnnBackendAttributeType_t type, std::int64_t capacity,
                              void* values) const {
  std::int64_t count = 0;
  check(cudnnBackendGetAttribute(get(), key, type, capacity, &count, values), "read an attribute");
  return count;
}

// cuDNN fills descriptors that the caller has created.
std::vector<Descriptor> Descriptor::read(Attribute key, cudnnBackendDescriptorType_t kind,
                                         std::int64_t capacity) const {
  std::vector<Descriptor> found;
  while (std::ssize(found) < capacity) found.emplace_back(kind).kept_.push_back(*this);
  const std::int64_t count =
      read(key, CUDNN_TYPE_BACKEND_DESCRIPTOR, capacity, static_cast<void*>(handles(found).data()));
  found.erase(found.begin() + std::min(count, capacity), found.end());
  return found;
}

}  // namespace sixma::gpu
