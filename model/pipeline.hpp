#pragma once

#include <functional>
#include <future>
#include <utility>

namespace sixma {

// Reads one batch while the one before is scored and the one before that is written, so at most three exist.
// `read` gives an optional batch, empty at the end. `score` runs on the calling thread, and its result goes
// to `write` with the batch. The first exception of any stage ends the job.
template <typename Read, typename Score, typename Write>
void run_pipeline(Read read, Score score, Write write) {
  std::future<void> writing;
  auto reading = std::async(std::launch::deferred, std::ref(read));
  while (auto batch = reading.get()) {
    reading = std::async(std::launch::async, std::ref(read));
    auto result = score(*batch);
    if (writing.valid()) writing.get();
    writing = std::async(std::launch::async, std::ref(write), std::move(*batch), std::move(result));
  }
  if (writing.valid()) writing.get();
}

}  // namespace sixma
