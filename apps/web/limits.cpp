#include "apps/web/limits.hpp"

#include <fmt/format.h>

#include <utility>

#include "data/io/text.hpp"

namespace sixma {
namespace {

[[noreturn]] void refuse_as_busy() { throw Refusal(503, "the server is busy; try again in a moment"); }

}  // namespace

Admission::Admission(Load& load) : load_(load) {
  const std::scoped_lock lock(load_.mutex);
  if (load_.requests == load_.limits.requests) refuse_as_busy();
  ++load_.requests;
}

Admission::~Admission() {
  const std::scoped_lock lock(load_.mutex);
  --load_.requests;
  load_.bytes -= bytes_;
  load_.windows -= windows_;
}

void Admission::hold_bytes(std::size_t bytes) {
  if (bytes > load_.limits.bytes())
    throw Refusal(413, fmt::format("the input is over this server's limit of {} MB, unpacked; split it, or "
                                   "use sixma predict or sixma scan",
                                   load_.limits.megabytes));
  hold(bytes, load_.limits.bytes(), bytes_, load_.bytes);
}

void Admission::hold_windows(std::size_t windows) {
  if (std::cmp_greater(windows, load_.limits.windows))
    throw Refusal(413, fmt::format("the input needs over this server's limit of {} windows; split it, or use "
                                   "sixma predict or sixma scan",
                                   with_commas(load_.limits.windows)));
  hold(windows, load_.limits.windows, windows_, load_.windows);
}

void Admission::hold(std::size_t wanted, std::size_t limit, std::size_t& own, std::size_t& all) {
  if (wanted <= own) return;
  const std::scoped_lock lock(load_.mutex);
  if (all + wanted - own > Limits::kLargestAtOnce * limit) refuse_as_busy();
  all += wanted - own;
  own = wanted;
}

}  // namespace sixma
