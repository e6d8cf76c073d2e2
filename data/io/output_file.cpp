#include "data/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <htslib/bgzf.h>
#include <htslib/tbx.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <filesystem>
#include <optional>
#include <system_error>
#include <utility>

#include "data/io/temporary_path.hpp"
#include "data/io/text.hpp"

namespace sixma {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBlockBytes = BGZF_BLOCK_SIZE;
// Several times as fast as gzip's default, for files about a tenth larger.
constexpr int kCompressionLevel = 2;

std::optional<struct stat> status_of(const std::string& path, int standard_stream) {
  struct stat status{};
  if ((path == "-" ? fstat(standard_stream, &status) : stat(path.c_str(), &status)) != 0) return std::nullopt;
  return status;
}

void refuse_inputs(const std::string& path, std::span<const std::string> inputs) {
  const auto output = status_of(path, STDOUT_FILENO);
  if (!output || !S_ISREG(output->st_mode)) return;
  for (const std::string& name : inputs) {
    const auto input = status_of(name, STDIN_FILENO);
    if (input && input->st_dev == output->st_dev && input->st_ino == output->st_ino)
      throw std::runtime_error(fmt::format(
          "the output would overwrite the input {}; choose another name for it", name == "-" ? path : name));
  }
}

// Where symbolic links lead, whether or not a file is there yet. Empty for the likes of /dev/stdout, which
// stand for a file that someone else has open, and for a loop of links.
std::optional<fs::path> final_target(const fs::path& path) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  fs::path target = fs::absolute(path, error);
  for (int links = 0; links < kMostLinks; ++links) {
    if (fs::canonical(target.parent_path(), error).native().starts_with("/proc/")) break;
    const fs::path next = fs::read_symlink(target, error);
    if (error) return target;
    target = target.parent_path() / next;
  }
  return std::nullopt;
}

}  // namespace

bool is_compressed(std::string_view path) {
  const std::string extension = lower_case(fs::path(path).extension().native());
  return extension == ".gz" || extension == ".bgz";
}

std::string format_extension(std::string_view path) {
  const fs::path name(path);
  return lower_case((is_compressed(path) ? name.stem() : name).extension().native());
}

struct OutputFile::State {
  std::string path;
  bool compressed = false;
  std::unique_ptr<TemporaryPath> temporary;  // Null for a stream, which is written in place.
  int descriptor = -1;
  std::string block;

  ~State() {
    if (descriptor >= 0) close(descriptor);
  }

  [[noreturn]] void fail() const {
    const int error = errno;
    if (error == EPIPE) throw ClosedPipe("the output pipe was closed");
    throw std::system_error(error, std::generic_category(),
                            "cannot write " + (path == "-" ? "to stdout" : path));
  }

  int open_file() {
    const auto existing = status_of(path, STDOUT_FILENO);
    const auto target = final_target(path);
    if (!target || target->filename().empty() || (existing && !S_ISREG(existing->st_mode)))
      return open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC);
    if (access(path.c_str(), W_OK) != 0 && errno != ENOENT) return -1;
    const mode_t mode = existing ? existing->st_mode & 0777 : 0666;
    temporary = std::make_unique<TemporaryPath>(*target);
    const int opened = open(temporary->c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (opened >= 0 && existing) fchmod(opened, mode);
    return opened;
  }

  void put(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
      if (written < 0 && errno != EINTR) fail();
      if (written > 0) bytes.remove_prefix(written);
    }
  }

  // An empty block marks the end of BGZF, so a stream that is given up lacks it.
  void put_block() {
    if (compressed) {
      std::array<char, BGZF_MAX_BLOCK_SIZE> packed;
      std::size_t size = packed.size();
      if (bgzf_compress(packed.data(), &size, block.data(), block.size(), kCompressionLevel) != 0) fail();
      put({packed.data(), size});
    } else {
      put(block);
    }
    block.clear();
  }

  void finish(bool durably = false) {
    if (!block.empty()) put_block();
    put_block();
    if (durably && fsync(descriptor) != 0 && errno != EINVAL) fail();
    if (close(std::exchange(descriptor, -1)) != 0) fail();
  }

  void publish(const TemporaryPath& file) const {
    if (!file.replace_target()) fail();
  }
};

OutputFile::OutputFile(const std::string& path, std::span<const std::string> inputs)
    : state_(std::make_unique<State>()) {
  refuse_inputs(path, inputs);
  state_->path = path;
  state_->compressed = is_compressed(path);
  state_->descriptor = path == "-" ? dup(STDOUT_FILENO) : state_->open_file();
  if (state_->descriptor < 0) state_->fail();
}

OutputFile::~OutputFile() = default;

void OutputFile::write(std::string_view bytes) {
  std::string& block = state_->block;
  if (!state_->compressed && bytes.size() >= kBlockBytes) {
    state_->put_block();
    state_->put(bytes);
    return;
  }
  while (!bytes.empty()) {
    const std::string_view part = bytes.substr(0, kBlockBytes - block.size());
    block += part;
    bytes.remove_prefix(part.size());
    if (block.size() == kBlockBytes) state_->put_block();
  }
}

void OutputFile::commit() {
  state_->finish();
  if (state_->temporary) state_->publish(*state_->temporary);
}

void OutputFile::commit_durably() {
  state_->finish(true);
  if (state_->temporary) state_->publish(*state_->temporary);
}

void OutputFile::commit_with_index(std::uint64_t largest_end) {
  constexpr std::uint64_t kTbiReach = std::uint64_t{1} << 29;
  constexpr int kCsiShift = 15;  // Reaches 2^33, where the usual 14 stops at 2^32.
  constexpr std::uint64_t kCsiReach = std::uint64_t{1} << 33;
  State& state = *state_;
  if (!state.compressed || !state.temporary) {
    commit();
    return;
  }
  state.finish();
  const bool csi = largest_end >= kTbiReach;
  // htslib gets absolute paths alone, which it cannot take for URLs.
  const std::string name = fs::absolute(state.path);
  const TemporaryPath index(name + (csi ? ".csi" : ".tbi"));
  const bool indexed = largest_end < kCsiReach;  // Past it the rows are still worth having.
  if (indexed &&
      tbx_index_build2(state.temporary->c_str(), index.c_str(), csi ? kCsiShift : 0, &tbx_conf_bed) != 0)
    throw std::runtime_error("cannot write the index of " + state.path + "; check that the disk has room");
  // An index of the file that is being replaced would give wrong rows.
  for (const char* extension : {".tbi", ".csi"}) unlink((name + extension).c_str());
  state.publish(*state.temporary);
  if (indexed) state.publish(index);
}

}  // namespace sixma
