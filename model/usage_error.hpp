#pragma once

#include <stdexcept>

namespace sixma {

// The options are wrong, whatever the files hold. The program exits with 2.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace sixma
