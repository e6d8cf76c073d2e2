#include "apps/web/scoring_queue.hpp"

#include "apps/web/limits.hpp"

namespace sixma {

void ScoringQueue::run(const std::function<void()>& task) {
  std::unique_lock lock(mutex_);
  const auto unless_closed = [&task](bool closed) {
    if (closed) throw Refusal(503, "the server is stopping");
    task();
  };
  std::future<void> done = tasks_.emplace_back(unless_closed).get_future();
  lock.unlock();
  waiting_.notify_one();
  done.get();
}

void ScoringQueue::close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
}

void ScoringQueue::work(const std::stop_token& stop) {
  std::unique_lock lock(mutex_);
  while (waiting_.wait(lock, stop, [this] { return !tasks_.empty(); })) {
    std::packaged_task<void(bool)> task = std::move(tasks_.front());
    tasks_.pop_front();
    const bool closed = closed_;
    lock.unlock();
    task(closed);
    lock.lock();
  }
}

}  // namespace sixma
