#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "data/io/input.hpp"

struct BGZF;

namespace sixma {

// Lines of plain, gzip or BGZF text, in bounded memory. Takes LF, CRLF or CR, drops byte-order marks, and
// refuses a stream that is cut short or is not text. A view lasts until the next read.
class LineReader {
 public:
  static constexpr std::size_t kLongestLine = std::size_t{1} << 20;

  explicit LineReader(const Input& input) : LineReader(input.name(), input.open()) {}
  // Takes over `file`.
  LineReader(std::string name, hFILE* file);

  // Without its line end. Empty after the last line.
  std::optional<std::string_view> next();
  // The same, but a line past kLongestLine comes in several pieces.
  std::optional<std::string_view> next_piece();
  // Whether the last piece finished its line.
  bool line_ended() const { return line_ended_; }

  // The text that comes next, to tell the format by. Before the first read, it is kLongestLine bytes or all.
  std::string_view head() const { return {buffer_.get() + begin_, end_ - begin_}; }
  const std::string& name() const { return name_; }
  std::uint64_t line_number() const { return line_number_; }
  // About how many of the stored, maybe compressed, bytes have been read.
  double stored_bytes_read() const;
  // About how long the whole text is, given Input::size(). Empty for a pipe that has more to give.
  std::optional<double> expected_text_bytes(std::optional<std::uint64_t> stored_size) const;

  // Throws `problem` with the file's name and the line, by default the last one read.
  [[noreturn]] void fail(std::string_view problem) const { fail_at(line_number_, problem); }
  [[noreturn]] void fail_at(std::uint64_t line, std::string_view problem) const;
  [[noreturn]] void fail_as_too_long() const;

 private:
  struct Close {
    void operator()(BGZF* stream) const;
  };

  void fill();
  std::size_t read_some(char* bytes, std::size_t size);
  std::size_t unify_line_ends(char* bytes, std::size_t size);

  std::string name_;
  std::unique_ptr<BGZF, Close> stream_;
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(kLongestLine);
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t text_bytes_ = 0;
  std::uint64_t line_number_ = 0;
  bool line_ended_ = true;
  bool after_return_ = false;
  bool drained_ = false;
};

}  // namespace sixma
