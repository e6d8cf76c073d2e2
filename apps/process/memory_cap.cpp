#include "apps/process/memory_cap.hpp"

#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>

#include <new>
#include <optional>
#include <system_error>

#include "data/io/text.hpp"

namespace sixma {
namespace {

std::optional<rlim_t> capped_bytes() {
  rlimit cap{};
  if (getrlimit(RLIMIT_AS, &cap) != 0 || cap.rlim_cur == RLIM_INFINITY) return std::nullopt;
  return cap.rlim_cur;
}

}  // namespace

void fit_memory_cap() {
  // Each arena of malloc reserves 64 MB, and there may be one a thread. They get an eighth of the cap.
  constexpr rlim_t kCapForAnArena = rlim_t{512} << 20;
  if (const auto bytes = capped_bytes()) mallopt(M_ARENA_MAX, 1 + static_cast<int>(*bytes / kCapForAnArena));
}

std::string message_of(const std::exception& error) {
  const auto* system = dynamic_cast<const std::system_error*>(&error);
  const bool no_thread = system != nullptr && system->code() == std::errc::resource_unavailable_try_again &&
                         system->code().message() == error.what();
  if (!no_thread && dynamic_cast<const std::bad_alloc*>(&error) == nullptr) return error.what();
  const auto bytes = capped_bytes();
  return fmt::format(
      "{}; {}, or lower --threads", no_thread ? "cannot start a thread" : "out of memory",
      bytes ? fmt::format("raise `ulimit -v`, which allows {} MB", with_commas(*bytes / 1'000'000))
            : "ask for more");
}

}  // namespace sixma
