#include "engine/parallel.hpp"

#include <omp.h>

#include <atomic>
#include <exception>

namespace sixma {
namespace {

std::atomic<int> chosen_threads = 0;

}  // namespace

void set_thread_count(int threads) { chosen_threads = threads; }

int thread_count() {
  if (omp_in_parallel() != 0) return 1;
  static const int allowed = omp_get_num_procs();  // Counts the affinity mask.
  return chosen_threads > 0 ? chosen_threads.load() : allowed;
}

void parallel_for(std::size_t items, const std::function<void(std::size_t, int)>& task) {
  const int threads = thread_count();
  if (threads == 1 || items <= 1) {
    for (std::size_t item = 0; item < items; ++item) task(item, 0);
    return;
  }
  std::exception_ptr failure;
  std::atomic<std::size_t> failed_item = items;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
  for (std::size_t item = 0; item < items; ++item) {
    if (item > failed_item) continue;
    try {
      task(item, omp_get_thread_num());
    } catch (...) {
#pragma omp critical(sixma_failure)
      if (item < failed_item) {
        failed_item = item;
        failure = std::current_exception();
      }
    }
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace sixma
