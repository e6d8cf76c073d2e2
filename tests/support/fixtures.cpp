#include "tests/support/fixtures.hpp"

namespace sixma {

std::string fixture(std::string_view name) { return SIXMA_FIXTURES "/" + std::string(name); }

}  // namespace sixma
