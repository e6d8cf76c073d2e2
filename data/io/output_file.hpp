#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <string_view>

namespace sixma {

// The reader of a pipe has gone, as `head` does. The program ends without a message.
struct ClosedPipe : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool is_compressed(std::string_view path);

// The extension that picks a format, in lower case: ".bed" for both "a.bed" and "a.BED.gz".
std::string format_extension(std::string_view path);

// A result that appears whole or not at all. `-` is stdout, and a name ending in .gz or .bgz is BGZF.
// Open it before the work starts, so that a bad path fails at once.
class OutputFile {
 public:
  // Refuses a path that is one of `inputs`.
  OutputFile(const std::string& path, std::span<const std::string> inputs);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  // Discards what was not committed.
  ~OutputFile();

  void write(std::string_view bytes);
  void commit();
  // Also waits for the disk, so that a crash of the machine leaves the old file or the new one.
  void commit_durably();
  // For sorted BED rows. A compressed file gets a tabix index: .tbi, or .csi if `largest_end` needs it.
  void commit_with_index(std::uint64_t largest_end);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sixma
