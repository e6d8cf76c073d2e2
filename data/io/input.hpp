#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

struct hFILE;  // NOLINT(readability-identifier-naming): htslib's name.

namespace sixma {

// Where bytes come from: a local file, `-` for stdin, or memory. A path is never taken as a URL.
class Input {
 public:
  Input(std::string path) : name_(std::move(path)) {}
  // `bytes` must outlive the readers of this input.
  Input(std::string name, std::string_view bytes) : name_(std::move(name)), bytes_(bytes) {}

  // What messages call it.
  std::string name() const { return is_stdin() ? "stdin" : name_; }
  // As stored, so compressed if it is. Empty for a pipe. Throws if there is no such file.
  std::optional<std::uint64_t> size() const;
  // The caller owns the handle.
  hFILE* open() const;

 private:
  bool is_stdin() const { return !bytes_ && name_ == "-"; }

  std::string name_;
  std::optional<std::string_view> bytes_;
};

[[noreturn]] void fail_as_damaged(const std::string& name);

}  // namespace sixma
