#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace sixma {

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

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace sixma
