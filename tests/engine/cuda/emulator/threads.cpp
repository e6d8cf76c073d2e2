#include <ucontext.h>

#include <array>
#include <deque>
#include <memory>
#include <stdexcept>
#include <utility>
#include <vector>

#include "tests/engine/cuda/emulator/emulator.hpp"

namespace sixma::emulator {
namespace {

constexpr unsigned kLanes = 32;
constexpr std::size_t kStackBytes = std::size_t{64} << 10;

struct Thread;
using Barrier = std::vector<Thread*>;  // Those that wait at it.

struct Warp {
  Barrier barrier;
  std::array<std::array<Words, kLanes>, 2> offered{};  // Shuffles alternate between the two.
};

struct Block {
  uint3 index;
  std::vector<std::byte> memory;
  std::vector<Warp> warps;
  std::array<Barrier, 16> barriers;
};

struct Thread {
  ucontext_t context;
  std::unique_ptr<char[]> stack = std::make_unique_for_overwrite<char[]>(kStackBytes);
  Block* block = nullptr;
  unsigned index = 0;
  unsigned shuffles = 0;
  std::vector<std::function<void()>> open_group;
  std::deque<std::vector<std::function<void()>>> closed_groups;
};

// The blocks that run together.
struct Cluster {
  const std::function<void()>* kernel = nullptr;
  std::vector<Block> blocks;
  std::deque<Thread> threads;  // Kept between launches, for their stacks.
  std::vector<Thread*> runnable;
  Barrier barrier;
  Thread* current = nullptr;
  std::size_t unfinished = 0;
  ucontext_t scheduler;
};

Cluster cluster;

void wait_at(Barrier& barrier, std::size_t threads) {
  Thread* self = cluster.current;
  barrier.push_back(self);
  if (barrier.size() == threads) {
    cluster.runnable.insert(cluster.runnable.end(), barrier.begin(), barrier.end());
    barrier.clear();
  }
  swapcontext(&self->context, &cluster.scheduler);
}

void thread_main() {
  (*cluster.kernel)();
  --cluster.unfinished;
}

void start(Thread& thread, Block& block, unsigned index) {
  thread.block = &block;
  thread.index = index;
  thread.shuffles = 0;
  getcontext(&thread.context);
  thread.context.uc_stack = {.ss_sp = thread.stack.get(), .ss_size = kStackBytes};
  thread.context.uc_link = &cluster.scheduler;
  makecontext(&thread.context, thread_main, 0);
  cluster.runnable.push_back(&thread);
}

void run_cluster() {
  cluster.unfinished = cluster.blocks.size() * blockDim.x;
  if (cluster.threads.size() < cluster.unfinished) cluster.threads.resize(cluster.unfinished);
  for (std::size_t i = 0; i < cluster.unfinished; ++i)
    start(cluster.threads[i], cluster.blocks[i / blockDim.x], i % blockDim.x);
  while (!cluster.runnable.empty()) {
    cluster.current = cluster.runnable.back();
    cluster.runnable.pop_back();
    threadIdx = {cluster.current->index, 0, 0};
    blockIdx = cluster.current->block->index;
    swapcontext(&cluster.scheduler, &cluster.current->context);
  }
  if (cluster.unfinished > 0) throw std::logic_error("threads wait at a barrier that the others never reach");
}

}  // namespace

void run_grid(const cudaLaunchConfig_t& config, const std::function<void()>& kernel) {
  gridDim = config.gridDim;
  blockDim = config.blockDim;
  cluster.kernel = &kernel;
  const unsigned together = config.dynamicSmemBytes > 0 ? kClusterBlocks : 1;
  for (unsigned y = 0; y < gridDim.y; ++y) {
    for (unsigned first = 0; first < gridDim.x; first += together) {
      cluster.blocks.clear();
      for (unsigned x = first; x < std::min(first + together, gridDim.x); ++x) {
        cluster.blocks.push_back({{x, y, 0},
                                  std::vector(config.dynamicSmemBytes, std::byte{0xff}),
                                  std::vector<Warp>(blockDim.x / kLanes)});
      }
      run_cluster();
    }
  }
}

std::byte* shared_memory() { return cluster.current->block->memory.data(); }
std::byte* shared_memory_of(int cluster_rank) { return cluster.blocks.at(cluster_rank).memory.data(); }

void sync_block(int barrier, unsigned threads) {
  wait_at(cluster.current->block->barriers.at(barrier), threads);
}
void sync_cluster() { wait_at(cluster.barrier, kClusterBlocks * blockDim.x); }

const std::array<Words, 32>& gather(const Words& own) {
  Thread& self = *cluster.current;
  Warp& warp = self.block->warps[self.index / kLanes];
  auto& offered = warp.offered[self.shuffles++ % 2];
  offered[self.index % kLanes] = own;
  wait_at(warp.barrier, kLanes);
  return offered;
}

void defer(std::function<void()> work) { cluster.current->open_group.push_back(std::move(work)); }

void close_deferred_group() {
  cluster.current->closed_groups.push_back(std::exchange(cluster.current->open_group, {}));
}

void finish_deferred(std::size_t groups_to_leave) {
  for (auto& groups = cluster.current->closed_groups; groups.size() > groups_to_leave; groups.pop_front())
    for (const auto& work : groups.front()) work();
}

}  // namespace sixma::emulator
