// Host threads. Results never depend on their number: work is cut into items first, then shared out.
#pragma once

#include <cstddef>
#include <functional>

namespace sixma {

// 0 means every CPU that the process may use, which is also the default.
void set_thread_count(int threads);

// 1 inside a task of parallel_for, which therefore nests safely.
int thread_count();

// Runs task(item, worker) for each item, with worker < thread_count(). Rethrows the lowest item's exception.
void parallel_for(std::size_t items, const std::function<void(std::size_t, int)>& task);

}  // namespace sixma
