#include "tests/fuzz/harness.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <system_error>
#include <typeinfo>

#include "data/io/line_reader.hpp"
#include "engine/parallel.hpp"
#include "model/usage_error.hpp"

namespace sixma {

void require(bool holds, std::string_view promise) {
  if (holds) return;
  fmt::print(stderr, "broken promise: {}\n", promise);
  std::abort();
}

void require_shares(std::span<const float> values) {
  require(std::ranges::all_of(values, [](float value) { return value >= 0 && value <= 1; }),
          "scores lie from 0 to 1");
}

bool accepts(const std::function<void()>& read) try {
  read();
  return true;
} catch (const std::runtime_error& error) {
  const std::type_info& type = typeid(error);
  if (type != typeid(std::runtime_error) && type != typeid(UsageError) && type != typeid(std::system_error))
    throw;
  return false;
}

std::string as_file(std::string_view bytes) {
  static const int descriptor = memfd_create("input", 0);
  require(
      ftruncate(descriptor, 0) == 0 && pwrite(descriptor, bytes.data(), bytes.size(), 0) == std::ssize(bytes),
      "the fuzzer can keep its input");
  return fmt::format("/proc/self/fd/{}", descriptor);
}

std::string lengthened(std::string_view bytes) {
  constexpr std::string_view kMark = "<long>";
  std::string text(bytes);
  const std::size_t mark = text.find(kMark);
  if (std::hash<std::string_view>()(bytes) % 16 != 0) return text;  // Or these would take all the time.
  // A million empty lines are slow, and show nothing new.
  if (mark == std::string::npos || mark == 0 || text[mark - 1] == '\n' || text[mark - 1] == '\r') return text;
  return text.replace(mark, kMark.size(), LineReader::kLongestLine - mark - text.size() % 8, text[mark - 1]);
}

}  // namespace sixma

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  sixma::set_thread_count(1);
  // libFuzzer's own limit is on the clock. With this, `ulimit -S -t` ends a run as cleanly, by CPU time.
  std::signal(SIGXCPU, [](int) { std::raise(SIGUSR1); });
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sixma::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
