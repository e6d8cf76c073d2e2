// The seam between sixma and MPI: processes that run one command together.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sixma {

// Every rank of a group makes the same calls in the same order, and one thread uses a group at a time.
// This base is a group of one process.
class Ranks {
 public:
  virtual ~Ranks() = default;

  virtual int rank() const { return 0; }
  virtual int size() const { return 1; }

  // The bytes of rank `from`, on every rank.
  virtual std::string broadcast(int /*from*/, std::string bytes) { return bytes; }
  // Rank 0 gets each rank's bytes, and the others get nothing.
  virtual std::vector<std::string> gather(std::string bytes) { return {std::move(bytes)}; }
  virtual int largest(int value) { return value; }
  // `parts` is [this rank's parts][total.size()]. All ranks' parts are added one by one in rank order, so the
  // total's bits do not depend on how the parts were shared out.
  virtual void sum_in_order(std::span<const float> parts, std::span<float> total) {
    for (float& value : total) value = 0;
    add_parts(parts, total.size(), 0, total);
  }

  // The ranks that give the same `group`.
  virtual std::unique_ptr<Ranks> split(int /*group*/) { return std::make_unique<Ranks>(); }
  virtual std::unique_ptr<Ranks> split_by_node() { return std::make_unique<Ranks>(); }

  // For the group of all ranks. `leave` is its last call; one rank alone may `abort`, which ends every rank.
  virtual void leave() {}
  virtual void abort(int /*status*/) {}

  bool leads() const { return rank() == 0; }
  void wait_for_all() { largest(0); }
  bool any(bool holds) { return largest(holds ? 1 : 0) != 0; }
  bool agree_on(const std::string& text) { return !any(broadcast(0, text) != text); }

  // Where a rank's even share of `count` items starts; it ends where the next rank's starts.
  int share_start(int count, int of_rank) const { return static_cast<int>(1LL * count * of_rank / size()); }
  int share_size(int count) const { return share_start(count, rank() + 1) - share_start(count, rank()); }

 protected:
  // Adds to `sums` the values from `first` on of each part.
  static void add_parts(std::span<const float> parts, std::size_t part_size, std::size_t first,
                        std::span<float> sums) {
    for (std::size_t start = first; start < parts.size(); start += part_size)
      for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += parts[start + i];
  }
};

// It has no state, so all threads share it.
inline Ranks& one_rank() {
  static Ranks alone;
  return alone;
}

// Sums gradients over ranks, in a back end's memory.
class AllReduce {
 public:
  explicit AllReduce(Ranks& ranks) : ranks_(ranks) {}
  virtual ~AllReduce() = default;

  Ranks& ranks() const { return ranks_; }
  // `parts` is [part_count][count], and a rank may have none. This base serves host memory.
  virtual void sum(const float* parts, int part_count, std::size_t count, float* total) {
    ranks_.sum_in_order({parts, part_count * count}, {total, count});
  }

 private:
  Ranks& ranks_;
};

// The MPI plug-in's one export. It returns an owning pointer to all ranks, or null with the reason.
inline constexpr const char* kMpiEntryName = "sixma_open_mpi";
inline constexpr int kRanksInterface = 1;
using MpiEntry = Ranks* (*)(int interface, std::string* reason);

}  // namespace sixma
