// The MPI plug-in. MPI's default error handler ends the job, so no call's status is read.
#include <mpi.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <thread>
#include <type_traits>

#include "engine/ranks.hpp"

namespace sixma {
namespace {

using namespace std::chrono_literals;

// Threads take turns at MPI, which asks less of a cluster's build than MPI_THREAD_MULTIPLE does.
std::mutex turn;

// Starts a non-blocking call and waits for it. Past `eager` it sleeps, where MPI_Wait would spin on a core.
template <class Call, class... Arguments>
void complete_within(std::chrono::nanoseconds eager, Call call, Arguments... arguments) {
  const auto start = std::chrono::steady_clock::now();
  std::unique_lock lock(turn);
  MPI_Request request = MPI_REQUEST_NULL;
  call(arguments..., &request);
  for (int done = 0; MPI_Test(&request, &done, MPI_STATUS_IGNORE), done == 0; lock.lock()) {
    lock.unlock();
    const std::chrono::nanoseconds waited = std::chrono::steady_clock::now() - start;
    if (waited < eager)
      std::this_thread::yield();
    else
      std::this_thread::sleep_for(std::min<std::chrono::nanoseconds>(waited / 32, 2ms));
  }
}

void complete(auto call, auto... arguments) { complete_within(200us, call, arguments...); }
// A training step is so short that waking from a sleep would show.
void complete_in_step(auto call, auto... arguments) { complete_within(5ms, call, arguments...); }

// Moves the size and then the bytes, in pieces because MPI counts in int.
void transfer(std::string& bytes, const auto& move) {
  constexpr std::size_t kPiece = std::size_t{1} << 30;
  std::uint64_t size = bytes.size();
  move(&size, static_cast<int>(sizeof(size)));
  bytes.resize(size);
  for (std::size_t first = 0; first < size; first += kPiece)
    move(&bytes[first], static_cast<int>(std::min(kPiece, size - first)));
}

class MpiRanks final : public Ranks {
 public:
  explicit MpiRanks(MPI_Comm group) : group_(group) {
    MPI_Comm_rank(group_, &rank_);
    MPI_Comm_size(group_, &size_);
  }
  ~MpiRanks() override {
    const std::scoped_lock lock(turn);
    if (group_ != MPI_COMM_WORLD) MPI_Comm_free(&group_);
  }

  int rank() const override { return rank_; }
  int size() const override { return size_; }

  std::string broadcast(int from, std::string bytes) override {
    transfer(bytes,
             [&](void* data, int count) { complete(MPI_Ibcast, data, count, MPI_BYTE, from, group_); });
    return bytes;
  }

  std::vector<std::string> gather(std::string bytes) override {
    if (!leads()) {
      transfer(bytes,
               [&](void* data, int count) { complete(MPI_Isend, data, count, MPI_BYTE, 0, 0, group_); });
      return {};
    }
    std::vector<std::string> all(size_);
    all[0] = std::move(bytes);
    for (int from = 1; from < size_; ++from) {
      transfer(all[from],
               [&](void* data, int count) { complete(MPI_Irecv, data, count, MPI_BYTE, from, 0, group_); });
    }
    return all;
  }

  int largest(int value) override {
    complete(MPI_Iallreduce, MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, group_);
    return value;
  }

  // MPI_Allreduce picks its own order. Here the sums pass down the ranks in pieces, so that all work at once.
  void sum_in_order(std::span<const float> parts, std::span<float> total) override {
    constexpr std::size_t kPiece = std::size_t{1} << 16;
    for (std::size_t first = 0; first < total.size(); first += kPiece) {
      const std::span<float> sums = total.subspan(first, std::min(kPiece, total.size() - first));
      const int count = static_cast<int>(sums.size());
      if (leads())
        std::ranges::fill(sums, 0.0F);
      else
        complete_in_step(MPI_Irecv, sums.data(), count, MPI_FLOAT, rank_ - 1, 0, group_);
      add_parts(parts, total.size(), first, sums);
      if (rank_ + 1 < size_) complete_in_step(MPI_Isend, sums.data(), count, MPI_FLOAT, rank_ + 1, 0, group_);
    }
    complete_in_step(MPI_Ibcast, total.data(), static_cast<int>(total.size()), MPI_FLOAT, size_ - 1, group_);
  }

  std::unique_ptr<Ranks> split(int group) override { return subgroup(MPI_Comm_split, group, rank_); }
  std::unique_ptr<Ranks> split_by_node() override {
    return subgroup(MPI_Comm_split_type, MPI_COMM_TYPE_SHARED, rank_, MPI_INFO_NULL);
  }

  void leave() override {
    wait_for_all();
    MPI_Finalize();
  }
  void abort(int status) override { MPI_Abort(group_, status); }

 private:
  template <class Call, class... Arguments>
  std::unique_ptr<Ranks> subgroup(Call call, Arguments... arguments) {
    wait_for_all();  // The split blocks, and would keep the turn while a slower rank works.
    const std::scoped_lock lock(turn);
    MPI_Comm part = MPI_COMM_NULL;
    call(group_, arguments..., &part);
    return std::make_unique<MpiRanks>(part);
  }

  MPI_Comm group_;
  int rank_ = 0;
  int size_ = 0;
};

}  // namespace
}  // namespace sixma

extern "C" [[gnu::visibility("default")]] sixma::Ranks* sixma_open_mpi(int interface, std::string* reason) {
  if (interface != sixma::kRanksInterface) {
    *reason = "the MPI plug-in belongs to another version of sixma; build or install the two together";
    return nullptr;
  }
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &provided);
  if (provided >= MPI_THREAD_SERIALIZED) return new sixma::MpiRanks(MPI_COMM_WORLD);
  *reason = "this MPI library was built without support for threads";
  return nullptr;
}

static_assert(std::is_same_v<decltype(&sixma_open_mpi), sixma::MpiEntry>);
