#pragma once

#include <filesystem>

namespace sixma {

// An unused name beside `target`. What is written there is removed with this object, or by a signal that
// ends the process, unless it has taken the target's place.
class TemporaryPath {
 public:
  explicit TemporaryPath(std::filesystem::path target);
  TemporaryPath(const TemporaryPath&) = delete;
  TemporaryPath& operator=(const TemporaryPath&) = delete;
  ~TemporaryPath();

  const char* c_str() const { return path_.c_str(); }
  // False, with errno set, if it fails.
  bool replace_target() const;

 private:
  std::filesystem::path target_;
  std::filesystem::path path_;
  std::size_t slot_ = 0;
};

// TMPDIR, or else /tmp.
std::filesystem::path scratch_folder();

// For a process that is about to end at once. A signal handler may call it.
void remove_temporary_files();

// Removes what killed processes left of `target`. No other process may be writing it.
void remove_stale_temporaries(const std::filesystem::path& target);

}  // namespace sixma
