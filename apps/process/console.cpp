#include "apps/process/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "apps/process/launch.hpp"
#include "data/io/harmless.hpp"
#include "data/io/output_file.hpp"

namespace sixma {
namespace {

using namespace std::chrono_literals;

// Losing a line of progress must not fail the job.
void to_stderr(const std::string& text) {
  if (leads_launch()) std::fputs(text.c_str(), stderr);
}

std::string clock_time(double seconds) {
  const long whole = std::lround(seconds);
  if (whole >= 3600) return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
  return fmt::format("{}:{:02}", whole / 60, whole % 60);
}

std::size_t terminal_columns() {
  winsize size{};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

Console::Console(bool quiet) : quiet_(quiet), terminal_(isatty(STDERR_FILENO) != 0) {}

Console::~Console() { erase_bar(); }

void Console::erase_bar() {
  if (bar_shown_) std::fputs("\r\x1b[K", stderr);
  bar_shown_ = false;
}

void Console::note(std::string_view line) {
  if (!quiet_) warn(line);
}

void Console::warn(std::string_view line) {
  const std::scoped_lock lock(mutex_);
  erase_bar();
  to_stderr(harmless_message(fmt::format("{}\n", line)));
}

void Console::begin() {
  const std::scoped_lock lock(mutex_);
  start_ = last_shown_ = Clock::now();
  done_ = done_when_shown_ = 0;
}

void Console::advance(double share, std::string_view status) {
  if (quiet_) return;
  const std::scoped_lock lock(mutex_);
  done_ += share;
  if (done_ > 1 - 1e-9) return erase_bar();
  const auto now = Clock::now();
  const auto waited = now - last_shown_;
  const bool due =
      terminal_ ? waited > 200ms : waited > 5min || (waited > 5s && done_ - done_when_shown_ >= 0.05);
  if (!due) return;
  last_shown_ = now;
  done_when_shown_ = done_;

  const double seconds = std::chrono::duration<double>(now - start_).count();
  // A job of unknown size advances by nothing.
  const std::string line = done_ > 0 ? fmt::format("{:3.0f}%  {} left  {}", 100 * done_,
                                                   clock_time(seconds * (1 - done_) / done_), status)
                                     : fmt::format("{}  {}", clock_time(seconds), status);
  if (!terminal_) return to_stderr(line + "\n");
  constexpr int kBarWidth = 20;
  const std::string bar =
      done_ > 0
          ? fmt::format("[{:<{}}] ", std::string(static_cast<std::size_t>(done_ * kBarWidth), '#'), kBarWidth)
          : "";
  to_stderr(fmt::format("\r{}\x1b[K", (bar + line).substr(0, terminal_columns() - 1)));
  bar_shown_ = true;
}

void print(std::string_view text) {
  OutputFile out("-", {});
  out.write(text);
  out.commit();
}

}  // namespace sixma
