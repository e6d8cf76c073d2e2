#pragma once

#include <chrono>
#include <mutex>
#include <string_view>

#include "model/progress.hpp"

namespace sixma {

// Reports on stderr: a bar on a terminal, sparse lines in a log. Quick jobs show neither.
class Console final : public Progress {
 public:
  explicit Console(bool quiet);
  ~Console() override;

  void note(std::string_view line) override;
  void warn(std::string_view line) override;
  void advance(double share, std::string_view status) override;
  // Starts the clock of a job.
  void begin();

 private:
  using Clock = std::chrono::steady_clock;

  void erase_bar();

  bool quiet_;
  bool terminal_;
  std::mutex mutex_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_shown_ = start_;
  double done_ = 0;
  double done_when_shown_ = 0;
  bool bar_shown_ = false;
};

// Writes a result to stdout. A failed write is an error.
void print(std::string_view text);

}  // namespace sixma
