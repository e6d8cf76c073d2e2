#include "engine/cuda/nccl_all_reduce.hpp"

#include <stdexcept>
#include <string>

#if __has_include(<nccl.h>)
#include <dlfcn.h>
#include <nccl.h>

#include <exception>

#include "kernels/cuda/layers.hpp"

namespace sixma::gpu {
namespace {

template <class Function>
Function* nccl_symbol(const char* name) {
  void* library = dlopen("libnccl.so.2", RTLD_NOW | RTLD_LOCAL);
  void* symbol = library != nullptr ? dlsym(library, name) : nullptr;
  if (symbol != nullptr) return reinterpret_cast<Function*>(symbol);
  throw std::runtime_error(std::string("several GPUs need NCCL to train one model, and it did not load: ") +
                           dlerror() + "; load its module, or add its folder to LD_LIBRARY_PATH");
}

#define SIXMA_NCCL(function) nccl_symbol<decltype(function)>(#function)

struct Nccl {
  decltype(&ncclGetUniqueId) unique_id = SIXMA_NCCL(ncclGetUniqueId);
  decltype(&ncclCommInitRank) join = SIXMA_NCCL(ncclCommInitRank);
  decltype(&ncclAllReduce) all_reduce = SIXMA_NCCL(ncclAllReduce);
  decltype(&ncclCommDestroy) destroy = SIXMA_NCCL(ncclCommDestroy);
  decltype(&ncclCommAbort) abort = SIXMA_NCCL(ncclCommAbort);
  decltype(&ncclGetErrorString) describe = SIXMA_NCCL(ncclGetErrorString);

  void require(ncclResult_t status, const char* action) const {
    if (status == ncclSuccess) return;
    throw std::runtime_error(std::string("NCCL could not ") + action + ": " + describe(status));
  }
};

class NcclAllReduce final : public AllReduce {
 public:
  NcclAllReduce(Device& device, Ranks& ranks) : AllReduce(ranks), device_(device) {}
  ~NcclAllReduce() override {
    // After a failure the other ranks will not answer, and only an abort does not wait for them.
    if (group_ != nullptr) (std::uncaught_exceptions() > 0 ? nccl_.abort : nccl_.destroy)(group_);
  }

  void sum(const float* parts, int part_count, std::size_t count, float* total) override {
    if (group_ == nullptr) join(count);
    cudaStream_t stream = device_.stream();
    if (part_count != 1) queue_sum_parts(stream, parts, part_count, count, total);
    nccl_.require(
        nccl_.all_reduce(part_count == 1 ? parts : total, total, count, ncclFloat32, ncclSum, group_, stream),
        "add up the gradients");
  }

 private:
  void join(std::size_t count) {
    // The fused path lays gradients out differently from the layers, and NCCL would wait for ever.
    if (!ranks().agree_on(std::to_string(count)))
      throw std::runtime_error(
          "the ranks' GPUs train on different paths; use GPUs of one model, or --scorer layers");
    ncclUniqueId id{};
    if (ranks().leads()) nccl_.require(nccl_.unique_id(&id), "start");
    ranks().broadcast(0, {id.internal, sizeof(id.internal)}).copy(id.internal, sizeof(id.internal));
    device_.make_current();
    ncclComm_t joined = nullptr;
    nccl_.require(nccl_.join(&joined, ranks().size(), id, ranks().rank()),
                  "join the ranks, which each need a GPU of their own");
    group_ = joined;
  }

  Nccl nccl_;
  Device& device_;
  ncclComm_t group_ = nullptr;
};

}  // namespace

std::unique_ptr<AllReduce> make_nccl_all_reduce(Device& device, Ranks& ranks) {
  return std::make_unique<NcclAllReduce>(device, ranks);
}

}  // namespace sixma::gpu

#else

std::unique_ptr<sixma::AllReduce> sixma::gpu::make_nccl_all_reduce(Device& /*device*/, Ranks& /*ranks*/) {
  throw std::runtime_error("several GPUs need NCCL to train one model; build sixma again with NCCL_ROOT set");
}

#endif
