#include "apps/version.hpp"

namespace sixma {

std::string version() { return "sixma " SIXMA_VERSION; }

}  // namespace sixma
