#include "model/evaluation/fits.hpp"

#include <fmt/format.h>

#include "engine/parallel.hpp"

namespace sixma {
namespace {

// Every fit would make the same notes, so only the first is heard.
class FitProgress final : public Progress {
 public:
  FitProgress(Progress& whole, std::string_view noun, std::size_t fit, std::size_t fits)
      : whole_(whole),
        name_(fmt::format("{} {}/{}", noun, fit + 1, fits)),
        share_(1.0 / fits),
        first_(fit == 0) {}

  void note(std::string_view line) override {
    if (first_) whole_.note(line);
  }
  void warn(std::string_view line) override { whole_.warn(fmt::format("{}: {}", name_, line)); }
  void advance(double share, std::string_view status) override {
    whole_.advance(share * share_, status.empty() ? name_ : fmt::format("{}, {}", name_, status));
  }

 private:
  Progress& whole_;
  std::string name_;
  double share_;
  bool first_;
};

}  // namespace

void for_each_fit(std::size_t fits, bool in_parallel, std::string_view noun, Progress& progress,
                  const std::function<void(std::size_t, Progress&)>& task) {
  const auto run = [&](std::size_t fit, int /*worker*/) {
    FitProgress part(progress, noun, fit, fits);
    task(fit, part);
  };
  // A fit left over from the last full round runs outside the loop, where it can use every thread itself.
  const std::size_t side_by_side = !in_parallel ? 0 : fits % thread_count() == 1 ? fits - 1 : fits;
  if (side_by_side > 0) parallel_for(side_by_side, run);
  for (std::size_t fit = side_by_side; fit < fits; ++fit) run(fit, 0);
}

}  // namespace sixma
