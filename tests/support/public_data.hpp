// Other people's data sets, in the folder that SIXMA_DATA names.
#pragma once

#include <doctest/doctest.h>

#include <cstdlib>
#include <string>

namespace sixma {

inline bool has_public_data() {
  const char* folder = std::getenv("SIXMA_DATA");
  return folder != nullptr && *folder != '\0';
}

// Use as TEST_CASE("..." * needs_public_data()).
inline doctest::skip needs_public_data() { return doctest::skip(!has_public_data()); }

inline std::string public_data(const std::string& name) { return std::getenv("SIXMA_DATA") + ("/" + name); }

}  // namespace sixma
