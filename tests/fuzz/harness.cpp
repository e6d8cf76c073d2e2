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
#include "engine/random.hpp"
#include "model/usage_error.hpp"

namespace sixma {
namespace {

// libFuzzer changes bytes, and seldom hits on a whole field that is a valid but extreme value.
void replace_a_field(std::string& text, Random& random) {
  constexpr std::string_view kBetween = "\t\n ,;:=&|\"[]{}";
  constexpr std::string_view kValues[] = {"",
                                          ".",
                                          "0",
                                          "1",
                                          "-1",
                                          "-0",
                                          "0.5",
                                          "30",
                                          "90",
                                          "91",
                                          "nan",
                                          "inf",
                                          "-inf",
                                          "null",
                                          "1e15",
                                          "1e308",
                                          "-1e308",
                                          "1e-320",
                                          "2147483647",
                                          "4294967295",
                                          "4294967296",
                                          "1152921504606846976",
                                          "18446744073709551615",
                                          "N",
                                          "A",
                                          "GATCGATTACA"};
  const std::size_t inside = random.below(text.size() + 1);
  const std::size_t begin = inside == 0 ? 0 : text.find_last_of(kBetween, inside - 1) + 1;
  text.replace(begin, text.find_first_of(kBetween, inside) - begin,
               kValues[random.below(std::size(kValues))]);
}

}  // namespace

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

extern "C" std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most,
                                               unsigned seed) {
  sixma::Random random(seed);
  if (random.below(4) != 0) return LLVMFuzzerMutate(data, size, most);
  std::string text(data, size);
  sixma::replace_a_field(text, random);
  return text.copy(data, most);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  sixma::fuzz({reinterpret_cast<const char*>(data), size});
  return 0;
}
// NOLINTEND(readability-identifier-naming)
