#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace sixma {

// The one thread that uses the device, and so the one team of CPU threads. Tasks run in the order they came.
class ScoringQueue {
 public:
  ScoringQueue() = default;
  ScoringQueue(const ScoringQueue&) = delete;
  ScoringQueue& operator=(const ScoringQueue&) = delete;

  // Waits for the task, and throws what it throws.
  void run(const std::function<void()>& task);
  // Tasks that have not started are refused from now on.
  void close();

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any waiting_;
  std::deque<std::packaged_task<void(bool)>> tasks_;
  bool closed_ = false;
  std::jthread thread_{[this](const std::stop_token& stop) { work(stop); }};
};

}  // namespace sixma
