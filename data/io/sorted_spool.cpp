#include "data/io/sorted_spool.hpp"

#include <algorithm>
#include <span>

#include "data/io/temporary_path.hpp"

namespace sixma {

SortedSpool::SortedSpool(std::size_t run_length) : run_length_(run_length), file_(scratch_folder()) {}

void SortedSpool::add(std::uint64_t value) {
  pending_.push_back(value);
  if (pending_.size() == run_length_) flush();
}

void SortedSpool::flush() {
  if (pending_.empty()) return;
  if (!std::ranges::is_sorted(pending_)) std::ranges::sort(pending_);
  const std::uint64_t begin = file_.size();
  file_.append(std::as_bytes(std::span(pending_)));
  runs_.push_back({begin, file_.size()});
  pending_.clear();
}

void SortedSpool::rewind() {
  flush();
  for (Run& run : runs_) run = {run.begin, run.end, run.begin};
}

bool SortedSpool::refill(Run& run) const {
  constexpr std::uint64_t kAhead = 2048;
  if (run.unread == run.end) return false;
  run.ahead.resize(std::min(kAhead, (run.end - run.unread) / sizeof(std::uint64_t)));
  const auto bytes = std::as_writable_bytes(std::span(run.ahead));
  file_.read(run.unread, bytes);
  run.unread += bytes.size();
  std::ranges::reverse(run.ahead);
  return true;
}

std::vector<std::uint64_t> SortedSpool::take_below(std::uint64_t limit) {
  std::vector<std::uint64_t> values;
  for (Run& run : runs_)
    for (; (!run.ahead.empty() || refill(run)) && run.ahead.back() < limit; run.ahead.pop_back())
      values.push_back(run.ahead.back());
  return values;
}

}  // namespace sixma
