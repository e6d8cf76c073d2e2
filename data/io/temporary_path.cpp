#include "data/io/temporary_path.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <stdexcept>

namespace sixma {
namespace {

std::array<std::atomic<const char*>, 256> live_paths;
std::atomic<bool> ending = false;

void unlink_live_paths() {
  for (const auto& slot : live_paths)
    if (const char* path = slot.load()) unlink(path);
}

void remove_all_and_end(int signal) {
  remove_temporary_files();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

// A signal that is ignored, as under nohup, or that the program handles itself, stays as it is.
void catch_ending_signals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXCPU, SIGUSR1, SIGUSR2, SIGABRT}) {
    struct sigaction current{};
    sigaction(signal, nullptr, &current);
    if (current.sa_handler == SIG_DFL) std::signal(signal, remove_all_and_end);
  }
  std::signal(SIGXFSZ, SIG_IGN);  // A file size limit then fails the write, like a full disk.
}

// The target's name itself might be too long to add to.
std::string name_start(const std::filesystem::path& target) {
  return fmt::format(".sixma-{:016x}-", std::hash<std::string>()(target.filename()));
}

}  // namespace

void remove_temporary_files() {
  ending = true;
  unlink_live_paths();
}

void remove_stale_temporaries(const std::filesystem::path& target) {
  std::error_code unreadable;
  const auto real =
      std::filesystem::weakly_canonical(std::filesystem::absolute(target, unreadable), unreadable);
  const std::string start = name_start(real);
  for (const auto& entry : std::filesystem::directory_iterator(real.parent_path(), unreadable))
    if (entry.path().filename().native().starts_with(start)) unlink(entry.path().c_str());
}

TemporaryPath::TemporaryPath(std::filesystem::path target) : target_(std::move(target)) {
  // OpenMP calls exit if it cannot start a thread.
  [[maybe_unused]] static const int registered = std::atexit(unlink_live_paths);
  catch_ending_signals();
  std::random_device random;
  path_ = target_.parent_path() / fmt::format("{}{:08x}{:08x}.tmp", name_start(target_), random(), random());
  for (; slot_ < live_paths.size(); ++slot_) {
    const char* free = nullptr;
    if (live_paths[slot_].compare_exchange_strong(free, c_str())) return;
  }
  throw std::runtime_error(fmt::format("cannot write more than {} files at once", live_paths.size()));
}

TemporaryPath::~TemporaryPath() {
  unlink(c_str());
  live_paths[slot_] = nullptr;
  while (ending) pause();  // The handler, on another thread, may still be reading the path.
}

bool TemporaryPath::replace_target() const { return std::rename(c_str(), target_.c_str()) == 0; }

std::filesystem::path scratch_folder() {
  std::error_code error;
  std::filesystem::path folder = std::filesystem::temp_directory_path(error);
  if (error) throw std::runtime_error("TMPDIR names no folder; set it to one with room for scratch files");
  return folder;
}

}  // namespace sixma
