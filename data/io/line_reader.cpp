#include "data/io/line_reader.hpp"

#include <fmt/format.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <system_error>

#include "data/io/text.hpp"

namespace sixma {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

// What `bytes` are instead of text, with the remedy. Empty for text.
std::string_view other_than_text(std::string_view bytes, bool at_start) {
  if (at_start) {
    if (bytes.starts_with("version https://git-lfs"))
      return "a Git LFS pointer, not DNA; fetch the file itself with `git lfs pull`";
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF"))
      return "UTF-16 text; save it as UTF-8";
    if (bytes.starts_with("PK\3\4"))
      return "a binary zip archive or Excel workbook, not DNA text; unpack it, or save it as CSV";
    if (bytes.starts_with("\x1F\x8B")) return "truncated, or compressed twice; copy or unpack it again";
  }
  if (bytes.find('\0') == std::string_view::npos) return {};
  return "a binary file, not DNA text; give UTF-8 text that is plain, gzip or BGZF";
}

}  // namespace

void LineReader::Close::operator()(BGZF* stream) const {
  stream->errcode = 0;
  bgzf_close(stream);
}

LineReader::LineReader(std::string name, hFILE* file) : name_(std::move(name)) {
  stream_.reset(bgzf_hopen(file, "r"));
  if (!stream_) {
    const int error = errno;
    hclose_abruptly(file);
    throw std::system_error(error, std::generic_category(), "cannot read " + name_);
  }
  fill();
}

std::size_t LineReader::read_some(char* bytes, std::size_t size) {
  const ssize_t count = bgzf_read(stream_.get(), bytes, size);
  if (const int error = herrno(stream_->fp))
    throw std::system_error(error, std::generic_category(), "cannot read " + name_);
  // BGZF that was cut between two blocks reads without an error, but lacks its empty last block.
  const bool cut = count == 0 && stream_->is_compressed && !stream_->is_gzip && !stream_->last_block_eof;
  if (count < 0 || cut) fail_as_damaged(name_);
  const std::string_view other = other_than_text({bytes, static_cast<std::size_t>(count)}, text_bytes_ == 0);
  if (!other.empty()) throw std::runtime_error(fmt::format("{} is {}", name_, other));
  return count;
}

std::size_t LineReader::unify_line_ends(char* bytes, std::size_t size) {
  if (!after_return_ && std::memchr(bytes, '\r', size) == nullptr) return size;
  std::size_t kept = 0;
  bool after_return = after_return_;
  for (const char byte : std::string_view(bytes, size)) {
    bytes[kept] = byte == '\r' ? '\n' : byte;
    kept += static_cast<std::size_t>(byte != '\n' || !after_return);
    after_return = byte == '\r';
  }
  after_return_ = after_return;
  return kept;
}

void LineReader::fill() {
  std::memmove(buffer_.get(), buffer_.get() + begin_, end_ - begin_);
  end_ -= std::exchange(begin_, 0);
  while (end_ < kLongestLine && !drained_) {
    const std::size_t count = read_some(buffer_.get() + end_, kLongestLine - end_);
    drained_ = count == 0;
    const std::size_t kept = unify_line_ends(buffer_.get() + end_, count);
    end_ += kept;
    text_bytes_ += kept;
  }
}

std::optional<std::string_view> LineReader::next_piece() {
  std::size_t length = head().find('\n');
  if (length == std::string_view::npos && !drained_) {
    fill();
    length = head().find('\n');
  }
  if (begin_ == end_) return std::nullopt;
  std::string_view piece = head().substr(0, length);
  const bool has_line_end = length != std::string_view::npos;
  begin_ += piece.size() + static_cast<std::size_t>(has_line_end);
  if (line_ended_) {
    ++line_number_;
    // On any line, since files that were joined with cat keep theirs.
    if (piece.starts_with(kByteOrderMark)) piece.remove_prefix(kByteOrderMark.size());
  }
  line_ended_ = has_line_end || drained_;
  return piece;
}

std::optional<std::string_view> LineReader::next() {
  const std::optional<std::string_view> line = next_piece();
  if (line && !line_ended_) fail_as_too_long();
  return line;
}

void LineReader::fail_as_too_long() const {
  fail(fmt::format("the line is longer than the limit of {} characters; check that this is the right file",
                   with_commas(kLongestLine - 1)));
}

double LineReader::stored_bytes_read() const {
  if (text_bytes_ == 0) return 0;
  const double used = 1 - static_cast<double>(end_ - begin_) / static_cast<double>(text_bytes_);
  return used * static_cast<double>(htell(stream_->fp));
}

std::optional<double> LineReader::expected_text_bytes(std::optional<std::uint64_t> stored_size) const {
  const auto read = static_cast<double>(text_bytes_);
  if (drained_) return read;
  if (!stored_size) return std::nullopt;
  return read * static_cast<double>(*stored_size) / static_cast<double>(htell(stream_->fp));
}

void LineReader::fail_at(std::uint64_t line, std::string_view problem) const {
  throw std::runtime_error(fmt::format("{}, line {}: {}", name_, line, problem));
}

}  // namespace sixma
