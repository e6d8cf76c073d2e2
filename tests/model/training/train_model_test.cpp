#include "model/training/train_model.hpp"

#include <doctest/doctest.h>

#include "tests/support/memorizer.hpp"
#include "tests/support/planted.hpp"
#include "tests/support/progress.hpp"

namespace sixma {

TEST_CASE("held-out scores come with a warning where an ancestor's training windows are unknown") {
  const Dataset data = planted_data(40, 1);
  const auto warnings_of = [&](const Sketch& inherited, double holdout) {
    Warnings warnings;
    train_model(Memorizer(data), data, hold_out(data, holdout, 1), inherited, 1, {cpu_backend(), warnings});
    return warnings.lines.size();
  };
  CHECK(warnings_of(Sketch::unknown(), 0.2) == 1);
  CHECK(warnings_of(Sketch::unknown(), 0) == 0);
  CHECK(warnings_of(Sketch(), 0.2) == 0);
}

}  // namespace sixma
