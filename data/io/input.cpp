#include "data/io/input.hpp"

#include <fcntl.h>
#include <htslib/hfile.h>
#include <htslib/hts_log.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <stdexcept>
#include <system_error>

namespace sixma {
namespace {

[[noreturn]] void fail_to_read(const std::string& name, int error) {
  throw std::system_error(error, std::generic_category(), "cannot read " + name);
}

}  // namespace

void fail_as_damaged(const std::string& name) {
  throw std::runtime_error(name + " is truncated or damaged; download or copy it again");
}

std::optional<std::uint64_t> Input::size() const {
  if (bytes_) return bytes_->size();
  struct stat status{};
  if ((is_stdin() ? fstat(STDIN_FILENO, &status) : stat(name_.c_str(), &status)) != 0)
    fail_to_read(name(), errno);
  if (S_ISDIR(status.st_mode)) fail_to_read(name(), EISDIR);
  if (!S_ISREG(status.st_mode)) return std::nullopt;
  return status.st_size;
}

hFILE* Input::open() const {
  static std::once_flag silenced;
  std::call_once(silenced, hts_set_log_level, HTS_LOG_OFF);
  hFILE* file = nullptr;
  if (bytes_) {
    auto* copy = static_cast<char*>(std::malloc(bytes_->size() + 1));  // htslib frees it.
    if (copy == nullptr) throw std::bad_alloc();
    std::ranges::copy(*bytes_, copy);
    file = hopen("mem:", "r:", copy, bytes_->size());
  } else {
    const int descriptor = is_stdin() ? dup(STDIN_FILENO) : ::open(name_.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor >= 0) file = hdopen(descriptor, "r");
  }
  if (file == nullptr) fail_to_read(name(), errno);
  return file;
}

}  // namespace sixma
